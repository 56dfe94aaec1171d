struct A {
  A(int);
  A();
  ~A() noexcept(false);
};
A f() {
  A a;
  A b(0);
  return b;
}
