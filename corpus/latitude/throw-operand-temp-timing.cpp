// source: none
// flags: -std=c++17
// basis: latitude
// rule: throw-temporaries: [except.throw], [class.temporary] the operand's temporaries die just before unwinding or as part of it.
// expect: uncaught=0 c1
// expect: uncaught=1 c1
// shows-on: none
// right-on: g++-12 -O0/-O2, g++-16 -O0/-O2, clang++-22 -O0/-O2
#include <exception>
extern "C" int printf(const char*, ...);

struct W { int id = 1; ~W() { printf("uncaught=%d ", std::uncaught_exceptions()); } };
void run() { throw W().id; }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
