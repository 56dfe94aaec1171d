// source: none
// basis: firm
// rule: aggregate-element: [except.ctor] when a member of a discarded aggregate throws, the finished base is destroyed, also after a comma.
// trace: f [A#2=throw] A@1(0) A@2(0) throw ~A@1() escapes
// shows-on: g++-11 -O0/-O2, g++-12 -O0/-O2, g++-16 -O0/-O2 => "f"
// fails-as: gcc/linux/aggregate-element/missing/element/exception
struct A {
  A(int);
  ~A();
};
struct B : A {
  A m;
};
void f() { 0, B{0, 0}; }
