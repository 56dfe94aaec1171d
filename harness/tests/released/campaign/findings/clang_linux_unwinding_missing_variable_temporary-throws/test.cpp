// RUN: %clangxx -O0 -std=c++17 %s -o %t && %t > %t.out
// RUN: FileCheck --match-full-lines --implicit-check-not='{{.}}' %s < %t.out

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

// CHECK: A::A 1
// CHECK: B::B
// CHECK: A::~A
// CHECK: B::~B
// CHECK: caught
