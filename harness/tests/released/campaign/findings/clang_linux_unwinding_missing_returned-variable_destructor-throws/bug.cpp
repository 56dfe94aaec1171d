extern "C" int printf(const char *, ...);
struct Unexpected {};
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
A::A(int p0) { printf("A::A %lld\n", (long long)p0); }
A::A() { printf("A::A\n"); }
A::~A() noexcept(false) {
  printf("A::~A\n");
  static int calls;
  ++calls;
  if (calls == 1)
    throw Unexpected();
}
int main() {
  try {
    f();
  } catch (...) {
    printf("caught\n");
  }
}
