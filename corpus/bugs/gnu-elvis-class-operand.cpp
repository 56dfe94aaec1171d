// source: none
// flags: -std=c++17
// basis: firm
// rule: temporary: [class.temporary] every object made for the shared operand of GNU's ?:, which is evaluated once, is destroyed once.
// expect: +1 +101 -1 m1 -101
// expect: +1 m1 -1
// shows-on: g++-9 -O0/-O2, g++-11 -O0/-O2, g++-12 -O0/-O2 => "+1 -1 m1 -1"
// signature: gcc/*+elvis*
// right-on: g++-16 -O0/-O2, clang++-13 -O0/-O2, clang++-14 -O0/-O2, clang++-15 -O0/-O2, clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
int mark(int k) { printf("m%d ", k); return k; }

struct Test : T { using T::T; explicit operator bool() const { return true; } };
void run() { Test t = Test(1) ?: Test(2); mark(1); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
