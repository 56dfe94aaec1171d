// source: llvm/llvm-project #60112
// flags: -std=c++17
// basis: firm
// rule: callee-parameter, parameter: [expr.call] each parameter is destroyed exactly once, also when the callee throws.
// expect: +1 +2 -1 -2 c7
// expect: +1 +2 -2 -1 c7
// expect: +2 +1 -1 -2 c7
// expect: +2 +1 -2 -1 c7
// shows-on: clang++-13 -O0/-O2, clang++-14 -O0/-O2, clang++-15 -O0/-O2, clang++-16 -O0/-O2 => "+1 +2 -1 -2 -1 c7"
// fails-as: clang/linux/callee-parameter/repeated/parameter/exception
// signature: clang/*/callee-parameter/*+conditional*
// right-on: g++-9 -O0/-O2, g++-11 -O0/-O2, g++-12 -O0/-O2, g++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2
extern "C" int printf(const char*, ...);
int boom(int k) { throw k; }
volatile bool yes = true;

struct [[clang::trivial_abi]] Small {
  int id;
  Small(int i) noexcept : id(i) { printf("+%d ", id); }
  Small(const Small& o) noexcept : id(o.id + 100) { printf("+%d ", id); }
  ~Small() { printf("-%d ", id); }
};
struct Big {
  int id;
  Big(int i) noexcept : id(i) { printf("+%d ", id); }
  ~Big() { printf("-%d ", id); }
};
void callee(Small, Big) { boom(7); }
void run() { yes ? callee(1, 2) : void(); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
