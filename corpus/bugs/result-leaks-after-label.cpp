// source: GCC Bugzilla PR33799
// basis: firm
// rule: returned-object: [except.ctor] the returned object is destroyed when a variable throws from its destructor, also one that follows a label.
// trace: f [~B#1=throw] A(0) ~B() throw ~A() escapes
// shows-on: g++-11 -O0/-O2, g++-12 -O0/-O2, clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2, clang++-23 -O0/-O2 => "f"
struct A {
  A(int);
  ~A();
};
struct B {
  ~B() noexcept(false);
};
A f() {
L:;
  B a;
  return 0;
}
