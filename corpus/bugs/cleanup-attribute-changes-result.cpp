// source: llvm/llvm-project #100868
// flags: -std=c++17
// basis: latitude
// rule: cleanup-attribute, return-elision: [class.copy.elision] permits both results, since the variable that the cleanup writes may be the returned object; only in C is one of them a bug.
// expect: m1
// expect: m2
// shows-on: none
// right-on: g++-9 -O0/-O2, g++-11 -O0/-O2, g++-12 -O0/-O2, g++-16 -O0/-O2, clang++-13 -O0/-O2, clang++-14 -O0/-O2, clang++-15 -O0/-O2, clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2
extern "C" int printf(const char*, ...);
int mark(int k) { printf("m%d ", k); return k; }

struct Plain { int v; };
void bump(Plain* p) { ++p->v; }
Plain make() { __attribute__((cleanup(bump))) Plain p{1}; return p; }
void run() { mark(make().v); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
