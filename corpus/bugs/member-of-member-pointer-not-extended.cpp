// source: none
// basis: firm
// rule: extended-temporary: [class.temporary] a temporary is extended through .* and a member access.
// trace: f [seed=0] g()@1 ~A@1() ~A@2() returns
// shows-on: g++-11 -O0/-O2, g++-12 -O0/-O2, g++-16 -O0/-O2 => "f"
// fails-as: gcc/linux/extended-temporary/out-of-order/temporary/scope-end
struct A {
  int m;
  ~A();
};
A g();
struct B {
  A n;
};
void f() {
  const int &a = (B().*&B::n).m;
  g();
}
