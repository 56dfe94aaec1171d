// source: none
// flags: -std=c++20
// basis: latitude
// rule: constant-destruction: [expr.const] the destructor of a constexpr variable is evaluated at compile time, and compilers may leave it out at run time.
// expect: m1 -1 m2
// expect: m1 m2
// shows-on: none
extern "C" int printf(const char*, ...);
int mark(int k) { printf("m%d ", k); return k; }

struct Literal {
  int id;
  constexpr ~Literal() { if (!__builtin_is_constant_evaluated()) printf("-%d ", id); }
};
void run() {
  { constexpr Literal literal{1}; mark(literal.id); }
  mark(2);
}

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
