// source: llvm/llvm-project #196469
// flags: -std=c++17
// basis: firm
// rule: temporary, default-member-temporary: [class.temporary] a closure temporary made by a default member initialiser is destroyed with its captures.
// expect: +1 -1 m1
// shows-on: clang++-22 -O0/-O2 => "+1 m1"
// signature: clang/*/default-member-temporary/missing/*+lambda*
// right-on: g++-9 -O0/-O2, g++-11 -O0/-O2, g++-12 -O0/-O2, g++-16 -O0/-O2, clang++-13 -O0/-O2, clang++-14 -O0/-O2, clang++-15 -O0/-O2, clang++-16 -O0/-O2, clang++-19 -O0/-O2
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
int mark(int k) { printf("m%d ", k); return k; }

struct Sink { template <class F> Sink(F) {} };
struct Config { Sink s{[t = T(1)] {}}; };
void run() { Config c{}; mark(1); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
