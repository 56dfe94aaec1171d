// source: none
// flags: -std=c++20
// basis: latitude
// rule: temporary: [dcl.init.list] a backing array may share static storage, but the destructors of its elements still run.
// expect: m1 -2 -1 m2
// shows-on: none
// right-on: g++-12 -O0/-O2, g++-16 -O0/-O2, clang++-22 -O0/-O2
#include <initializer_list>
extern "C" int printf(const char*, ...);
int mark(int k) { printf("m%d ", k); return k; }

struct C { int id; constexpr C(int i) : id(i) {} constexpr ~C() { if (!__builtin_is_constant_evaluated()) printf("-%d ", id); } };
void f(std::initializer_list<C>) { mark(1); }
void run() { f({1, 2}); mark(2); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
