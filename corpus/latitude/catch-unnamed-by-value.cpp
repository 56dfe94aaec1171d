// source: none
// flags: -std=c++17
// basis: latitude
// rule: catch-elision, catch-parameter: [class.copy.elision] an unnamed handler parameter is a copy too, and may be elided.
// expect: +1 +101 c0 -101 -1 m1
// expect: +1 c0 -1 m1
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

void run() { try { throw T(1); } catch (T) { printf("c0 "); } mark(1); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
