// source: llvm/llvm-project #65282; CWG1343
// flags: -std=c++17
// basis: unsettled
// rule: default-member-temporary: [intro.execution] in aggregate initialisation the default member initialisers belong to the enclosing full-expression.
// expect: +1 +2 -2 -1 m1
// shows-on: g++-9 -O0/-O2, g++-11 -O0/-O2, clang++-13 -O0/-O2, clang++-14 -O0/-O2, clang++-15 -O0/-O2, clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2 => "+1 -1 +2 -2 m1"
// right-on: g++-12 -O0/-O2, g++-16 -O0/-O2
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
int mark(int k) { printf("m%d ", k); return k; }

struct Duo { int a = T(1).id; int b = T(2).id; };
void run() { Duo d{}; mark(1); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
