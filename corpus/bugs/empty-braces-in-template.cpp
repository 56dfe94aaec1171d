// source: none
// basis: firm
// rule: aggregate-element: [dcl.init.aggr] empty braces initialise an aggregate with an array member, also in a template.
// trace: f [seed=0] returns
// shows-on: g++-12 -O0/-O2 => "f"
// fails-as: gcc/linux/crash/in-check_noexcept_r/unknown
struct A {
  A();
  ~A();
};
struct B {
  A m[2];
};
template <class T> void g() { B{}; }
void f() {}
