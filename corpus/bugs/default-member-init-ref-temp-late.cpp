// source: llvm/llvm-project #85601
// flags: -std=c++17
// basis: firm
// rule: temporary, extended-temporary: [class.temporary] the temporary bound to the reference member ends with the aggregate temporary, at the end of the full-expression.
// expect: +1 -1 m1
// shows-on: clang++-13 -O0/-O2, clang++-14 -O0/-O2, clang++-15 -O0/-O2, clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2 => "+1 m1 -1"
// signature: clang/*/temporary/out-of-order/temporary/*+default-member*
// right-on: g++-9 -O0/-O2, g++-11 -O0/-O2, g++-12 -O0/-O2, g++-16 -O0/-O2
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
int mark(int k) { printf("m%d ", k); return k; }

struct Ref { int n; const T& r = T(1); };
void run() { Ref{0}; mark(1); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
