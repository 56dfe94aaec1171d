// source: GCC Bugzilla PR33799
// basis: firm
// rule: unwinding: [except.ctor] a returned variable is destroyed when an older one throws from its destructor.
// trace: f [~Throws#1=throw] T() ~Throws() throw ~T() escapes
// shows-on: g++-11 -O0/-O2, g++-12 -O0/-O2, clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2, clang++-23 -O0/-O2 => "f"
struct T { T(); T(const T&); ~T(); };
struct Throws { ~Throws() noexcept(false); };

T f() {
  Throws older;
  T result;
  return result;
}
