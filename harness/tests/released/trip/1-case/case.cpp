struct A { A(int); ~A(); };
struct T { T(int); ~T() noexcept(false); };
void work();
void f() {
  A v((T(2), 1));
}
void g() {
  A a(1);
  try { work(); } catch (int) {}
}
