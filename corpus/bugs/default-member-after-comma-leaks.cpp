// source: none
// basis: firm
// rule: aggregate-element: [except.ctor] when a default member initialiser throws, its finished members are destroyed, also after a comma.
// trace: f [A#4=throw] A@1() A@2() A@3() A@4() throw ~A@3() ~A@2() ~A@1() escapes
// shows-on: g++-11 -O0/-O2, g++-12 -O0/-O2, g++-16 -O0/-O2 => "f"
// fails-as: gcc/linux/aggregate-element/missing/element/exception
struct A {
  A();
  ~A();
};
struct B {
  A m;
  A n;
};
struct C {
  B n = B{};
};
void f() { auto a = (B(), C{}); }
