// source: GCC Bugzilla PR86769
// flags: -std=c++17
// basis: firm
// rule: scope-exit: [stmt.for] the condition variable is still alive while the increment expression runs.
// expect: +1 m1 m2 -1 +2 -2
// shows-on: g++-9 -O0/-O2, g++-11 -O0/-O2, g++-12 -O0/-O2 => "+1 m1 -1 m2 +2 -2"
// signature: gcc/*/scope-exit/out-of-order/variable/scope-end+loop*
// right-on: g++-16 -O0/-O2, clang++-13 -O0/-O2, clang++-14 -O0/-O2, clang++-15 -O0/-O2, clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
int mark(int k) { printf("m%d ", k); return k; }

struct Test : T { using T::T; explicit operator bool() const { return id < 2; } };
void run() { for (int i = 1; Test t{i}; mark(2), ++i) mark(1); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
