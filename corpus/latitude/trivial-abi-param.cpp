// source: none
// flags: -std=c++17
// basis: latitude
// rule: callee-parameter: Clang's trivial_abi: the callee destroys the parameter, unless the compiler ignores the attribute.
// expect: +1 m1 m2 -1
// expect: +1 m1 -1 m2
// shows-on: none
// right-on: g++-12 -O0/-O2, g++-16 -O0/-O2, clang++-22 -O0/-O2
extern "C" int printf(const char*, ...);
int mark(int k) { printf("m%d ", k); return k; }

struct [[clang::trivial_abi]] Small {
  int id;
  Small(int i) noexcept : id(i) { printf("+%d ", id); }
  Small(const Small& o) noexcept : id(o.id + 100) { printf("+%d ", id); }
  ~Small() { printf("-%d ", id); }
};
void f(Small) { mark(1); }
void run() { f(1), mark(2); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
