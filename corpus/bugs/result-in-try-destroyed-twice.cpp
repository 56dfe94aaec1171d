// source: GCC Bugzilla PR33799
// basis: firm
// rule: returned-object: [except.ctor] the returned object is destroyed once when a destructor throws during a return from a try block.
// trace: f [~Throws#1=throw] T@1() T@2() ~Throws@3() throw ~T@2() ~T@1() escapes
// shows-on: g++-11 -O0/-O2, g++-12 -O0/-O2, clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2, clang++-23 -O0/-O2 => "f"
struct T { T(); ~T(); };
struct Throws { ~Throws() noexcept(false); };

T f() {
  T outer;
  try {
    Throws inner;
    return T();
  } catch (int) {
  }
  return T();
}
