// source: llvm/clangir #348, #587, #1139, #1755, #1759
// flags: -std=c++17
// basis: firm
// rule: scope-exit: [stmt.dcl] return, break and continue destroy the locals they leave, newest first.
// expect: +1 +2 +3 -3 -2 +2 +3 +4 -4 -3 -2 -1
// shows-on: none
// right-on: g++-9 -O0/-O2, g++-11 -O0/-O2, g++-12 -O0/-O2, g++-16 -O0/-O2, clang++-13 -O0/-O2, clang++-14 -O0/-O2, clang++-15 -O0/-O2, clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};

void run() {
  T outer(1);
  for (int i = 0; i < 2; ++i) {
    T row[2] = {2, 3};
    switch (i) {
      case 0: continue;
      case 1: { T inner(4); return; }
    }
  }
}

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
