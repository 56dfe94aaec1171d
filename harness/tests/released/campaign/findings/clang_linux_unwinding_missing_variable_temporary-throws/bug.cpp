extern "C" int printf(const char *, ...);
struct Unexpected {};
struct A {
  A(int);
  ~A() noexcept(false);
};
struct B {
  B(A);
  ~B();
};
void f() { B a(1); }
A::A(int p0) { printf("A::A %lld\n", (long long)p0); }
A::~A() noexcept(false) {
  printf("A::~A\n");
  static int calls;
  ++calls;
  if (calls == 1)
    throw Unexpected();
}
B::B(A) { printf("B::B\n"); }
B::~B() { printf("B::~B\n"); }
int main() {
  try {
    f();
  } catch (...) {
    printf("caught\n");
  }
}
