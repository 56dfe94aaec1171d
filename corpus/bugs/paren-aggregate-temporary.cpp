// source: llvm/llvm-project #61145
// flags: -std=c++20
// basis: firm
// rule: temporary: [dcl.init.general], [class.temporary] a parenthesised aggregate temporary copies its member and is destroyed once.
// expect: +1 +101 -101 m1 -1
// shows-on: none
// right-on: g++-11 -O0/-O2, g++-12 -O0/-O2, g++-16 -O0/-O2, clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2
#if !(__cpp_aggregate_paren_init)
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

struct Box { T t; };
template <class U> void wrap(U& u) { (void)Box(u); mark(1); }
void run() { T t(1); wrap(t); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
