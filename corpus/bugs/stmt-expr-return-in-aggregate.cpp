// source: llvm/llvm-project pull #85398 (member variant of #63818)
// flags: -std=c++17
// basis: unsettled
// rule: statement-expression: GNU extension ([stmt.dcl] by analogy): members already built are destroyed when a statement expression returns mid-initialiser.
// expect: +1 -1
// shows-on: g++-9 -O0/-O2, g++-11 -O0/-O2, g++-12 -O0/-O2, clang++-13 -O0/-O2, clang++-14 -O0/-O2, clang++-15 -O0/-O2, clang++-16 -O0/-O2 => "+1"
// right-on: g++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
volatile bool yes = true;

struct Duo { T a, b; };
void run() { Duo d{1, ({ if (yes) return; 2; })}; }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
