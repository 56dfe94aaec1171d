// source: none
// flags: -std=c++17
// basis: firm
// rule: new-storage, handler: [expr.new] an allocation function that throws leaves nothing to free and no initialiser evaluated; the nothrow form gives null instead.
// expect: +1 refused -1 alloc refused m1 new[] +2 -2 delete[] c3
// shows-on: none
#include <cstdlib>
#include <new>
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
int fuse = 0;  // the construction that brings this to zero throws its id
struct F {     // traced object; a copy gets id + 100
  int id;
  F(int i) : id(i) { if (--fuse == 0) throw id; printf("+%d ", id); }
  F(const F& o) : F(o.id + 100) {}
  ~F() { printf("-%d ", id); }
};
int mark(int k) { printf("m%d ", k); return k; }

bool full = true;
void* operator new[](std::size_t n) {
  if (full) { printf("refused "); throw std::bad_alloc(); }
  printf("new[] ");
  return std::malloc(n);
}
void operator delete[](void* p) noexcept { printf("delete[] "); std::free(p); }
F* volatile kept;
void run() {
  try { T local(1); kept = new F[2]{8, 9}; } catch (const std::bad_alloc&) { printf("alloc "); }
  kept = new (std::nothrow) F[2]{8, 9};
  mark(kept == nullptr);
  full = false;
  fuse = 2;
  kept = new F[2]{2, 3};
}

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
