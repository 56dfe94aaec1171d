// source: none
// flags: -std=c++23
// basis: latitude
// rule: range-parameter: [expr.call], [class.temporary] a parameter is not a temporary (CWG2849), and compilers differ on whether it lasts for the loop.
// expect: +1 m1 -1
// expect: +1 -1 m1
// shows-on: none
// right-on: g++-16 -O0/-O2, clang++-22 -O0/-O2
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
Once view(T) { return {}; }
void run() { for (int i : view(1)) mark(1); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
