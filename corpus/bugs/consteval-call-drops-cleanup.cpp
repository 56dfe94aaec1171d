// source: llvm/llvm-project #60709
// flags: -std=c++20
// basis: firm
// rule: temporary: [class.temporary] an immediate invocation does not change when the other temporaries of the full-expression die.
// expect: +1 -1 m1 +2 -2 m2
// shows-on: clang++-13 -O0, clang++-14 -O0, clang++-15 -O0, clang++-16 -O0 => "+1 m1 -1 +2 m2"; clang++-13 -O2, clang++-14 -O2, clang++-15 -O2, clang++-16 -O2 => "+1 m1 -1 +2 -2 m2"
// fails-as: clang/linux/temporary/out-of-order/temporary/scope-end
// signature: clang/*+consteval*
// right-on: g++-11 -O0/-O2, g++-12 -O0/-O2, g++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2
#if !(__cpp_consteval || __clang_major__ >= 13)
#error UNSUPPORTED
#endif
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
int mark(int k) { printf("m%d ", k); return k; }

consteval int limit() { return 2; }
void run() { for (int i = 1; T(i).id < limit(); ++i) mark(1); mark(2); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
