// source: none
// flags: -std=c++14
// basis: latitude
// rule: allocation-order: C++14 [expr.new] allocation is indeterminately sequenced with the constructor's arguments.
// expect: new +1 -1
// expect: +1 new -1
// shows-on: none
// right-on: g++-12 -O0/-O2, g++-16 -O0/-O2, clang++-22 -O0/-O2
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
struct Heap {  // traced allocation functions
  static void* operator new(decltype(sizeof 0) n) { printf("new "); return ::operator new(n); }
  static void* operator new[](decltype(sizeof 0) n) { printf("new "); return ::operator new(n); }
  static void operator delete(void* p) { printf("delete "); ::operator delete(p); }
  static void operator delete[](void* p) { printf("delete "); ::operator delete(p); }
};

struct N : Heap { N(const T&) {} };
void run() { new N(T(1)); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
