// source: none
// flags: -std=c++17
// basis: latitude
// rule: return-elision: [class.copy.elision] the copy may be elided even if another return in its scope names something else.
// expect: +1 +101 -1 -101
// expect: +1 -1
// shows-on: none
// right-on: g++-12 -O0/-O2, g++-16 -O0/-O2, clang++-22 -O0/-O2
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
volatile bool yes = true;

T f() { T a(1); if (!yes) return T(2); return a; }
void run() { f(); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
