// source: none
// flags: -std=c++20
// basis: firm
// rule: temporary, unwinding, aggregate-element: [expr.const] a constant expression leaves no cleanup for run time, and the same function called at run time runs them all.
// expect: m2 +2 +3 -3 -2 m5 +2 -2 c0
// shows-on: none
#include <type_traits>
extern "C" int printf(const char*, ...);
int mark(int k) { printf("m%d ", k); return k; }

struct Literal {
  int id;
  constexpr Literal(int i) : id(i) {
    if (i == 0) throw i;
    if (!std::is_constant_evaluated()) printf("+%d ", id);
  }
  constexpr ~Literal() { if (!std::is_constant_evaluated()) printf("-%d ", id); }
};
constexpr int sum(int a, int b) { Literal both[] = {a, b}; return both[0].id + both[1].id; }
consteval int twice(int a) { return sum(a, a); }
volatile int two = 2;
void run() {
  constexpr int folded = sum(1, 2);
  mark(twice(1));
  mark(sum(two, folded));
  mark(sum(two, 0));
}

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
