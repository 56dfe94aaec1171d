// source: none
// flags: -std=c++17
// basis: latitude
// rule: omitted-allocation: [expr.new] a call of a replaceable global allocation function may be omitted, with its deallocation.
// expect: new delete m1
// expect: m1
// shows-on: none
// right-on: g++-12 -O0/-O2, g++-16 -O0/-O2, clang++-22 -O0/-O2
extern "C" int printf(const char*, ...);
int mark(int k) { printf("m%d ", k); return k; }

extern "C" void* malloc(decltype(sizeof 0));
extern "C" void free(void*);
__attribute__((noinline)) void* operator new(decltype(sizeof 0) n) { printf("new "); return malloc(n); }
__attribute__((noinline)) void operator delete(void* p) noexcept { printf("delete "); free(p); }
__attribute__((noinline)) void operator delete(void* p, decltype(sizeof 0)) noexcept { printf("delete "); free(p); }
void run() { delete new int(1); mark(1); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
