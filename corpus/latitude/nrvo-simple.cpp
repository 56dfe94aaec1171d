// source: none
// flags: -std=c++17
// basis: latitude
// rule: return-elision: [class.copy.elision] the copy of a returned variable may be elided, and need not be.
// expect: +1 -1
// expect: +1 +101 -1 -101
// shows-on: none
// right-on: g++-12 -O0/-O2, g++-16 -O0/-O2, clang++-22 -O0/-O2
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};

T f() { T t(1); return t; }
void run() { f(); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
