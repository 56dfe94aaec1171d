// source: none
// flags: -std=c++17
// basis: latitude
// rule: evaluation: [dcl.init.list] braces order the arguments of a constructor; parentheses do not.
// expect: +2 +1 -1 -2 m0 +3 +4 -4 -3
// expect: +1 +2 -2 -1 m0 +3 +4 -4 -3
// shows-on: none
// right-on: g++-12 -O0/-O2, g++-16 -O0/-O2, clang++-22 -O0/-O2
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
int mark(int k) { printf("m%d ", k); return k; }

struct P { P(const T&, const T&) {} };
void run() { P(T(1), T(2)); mark(0); P{T(3), T(4)}; }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
