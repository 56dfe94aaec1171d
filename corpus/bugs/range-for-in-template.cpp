// source: llvm/llvm-project #165182
// flags: -std=c++23
// basis: firm
// rule: range-temporary: [class.temporary] (P2718): range-initialiser temporaries last for the loop inside a template too.
// expect: +1 m1 -1 m2
// shows-on: clang++-19 -O0/-O2, clang++-22 -O0/-O2 => "+1 -1 m1 m2"
// signature: clang/*/range-temporary/out-of-order/*+template*
// right-on: g++-16 -O0/-O2
// lacking: g++-11, g++-12, clang++-16
#if !(__cpp_range_based_for >= 202211L)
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

struct Once { int v[1] = {}; const int* begin() const { return v; } const int* end() const { return v + 1; } };
Once view(const T&) { return {}; }
template <int N> void loop() { for (int i : view(T(1))) mark(1); mark(2); }
void run() { loop<0>(); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
