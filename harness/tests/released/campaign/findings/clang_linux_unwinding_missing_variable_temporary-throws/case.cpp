struct A {
  A(int);
  ~A() noexcept(false);
};
struct B {
  B(A);
  ~B();
};
void f() { B a(1); }
