// source: none
// flags: --target=x86_64-pc-windows-msvc
// basis: firm
// rule: constructed-subobject, destroyed-subobject: [class.cdtor] a virtual call reaches the class being built or destroyed, wherever its virtual base lies.
// expect: A1 B2 C3 D4 D4 D4 C3 B2 A1 A1 B2 C3 C3 B2 A1 caught
// shows-on: none
#include <stdio.h>

struct A {
  int a = 1;
  A() { show(); }
  virtual ~A() { show(); }
  virtual void show() { printf("A%d ", a); }
};
void show(A& any) { any.show(); }
struct B : virtual A {
  int b = 2;
  B() { ::show(*this); }
  ~B() { ::show(*this); }
  void show() override { printf("B%d ", b); }
};
struct C : virtual A {
  long long c = 3;
  C() { ::show(*this); }
  ~C() { ::show(*this); }
  void show() override { printf("C%lld ", c); }
};
struct D : B, C {
  int d = 4;
  D(bool fails) { fails ? throw 1 : ::show(*this); }
  ~D() { ::show(*this); }
  void show() override { printf("D%d ", d); }
};
int main() {
  A* any = new D(false);
  any->show();
  delete any;
  try { D d(true); } catch (int) { printf("caught"); }
}
