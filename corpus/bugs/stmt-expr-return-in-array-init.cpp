// source: llvm/llvm-project #63818 (fixed by #85398, #89154)
// flags: -std=c++17
// basis: unsettled
// rule: statement-expression: GNU extension ([stmt.dcl] by analogy): elements already built are destroyed when a statement expression returns mid-initialiser.
// expect: +1 +2 -2 -1
// shows-on: g++-9 -O0/-O2, g++-11 -O0/-O2, g++-12 -O0/-O2, g++-16 -O0/-O2, clang++-13 -O0/-O2, clang++-14 -O0/-O2, clang++-15 -O0/-O2, clang++-16 -O0/-O2 => "+1 +2"
// right-on: clang++-19 -O0/-O2, clang++-22 -O0/-O2
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
volatile bool yes = true;

void run() { T row[3] = {1, 2, ({ if (yes) return; 3; })}; }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
