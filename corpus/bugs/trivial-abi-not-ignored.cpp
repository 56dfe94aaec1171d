// source: llvm/llvm-project #215142
// flags: -std=c++17
// basis: unsettled
// rule: callee-parameter: Clang attribute reference and Itanium ABI 3.1.2.3: the attribute is void on a class with a non-trivial member, so the caller destroys the parameter at the end of the full-expression.
// expect: +1 m1 m2 -1
// shows-on: clang++-13 -O0/-O2, clang++-14 -O0/-O2, clang++-15 -O0/-O2, clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2 => "+1 m1 -1 m2"
// right-on: g++-9 -O0/-O2, g++-11 -O0/-O2, g++-12 -O0/-O2, g++-16 -O0/-O2
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
int mark(int k) { printf("m%d ", k); return k; }

struct [[clang::trivial_abi]] Shell { T inner; };
void callee(Shell) { mark(1); }
void run() { callee(Shell{1}), mark(2); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
