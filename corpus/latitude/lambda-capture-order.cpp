// source: none
// flags: -std=c++17
// basis: latitude
// rule: evaluation, aggregate-element: [expr.prim.lambda.capture] the order of a closure's members is unspecified, and they die in reverse.
// expect: +1 +2 +102 +101 -101 -102 m0 +102 +101 -101 -102 m0 +3 +4 -4 -3 -2 -1
// expect: +1 +2 +102 +101 -101 -102 m0 +102 +101 -101 -102 m0 +4 +3 -3 -4 -2 -1
// expect: +1 +2 +102 +101 -101 -102 m0 +101 +102 -102 -101 m0 +3 +4 -4 -3 -2 -1
// expect: +1 +2 +102 +101 -101 -102 m0 +101 +102 -102 -101 m0 +4 +3 -3 -4 -2 -1
// expect: +1 +2 +101 +102 -102 -101 m0 +102 +101 -101 -102 m0 +3 +4 -4 -3 -2 -1
// expect: +1 +2 +101 +102 -102 -101 m0 +102 +101 -101 -102 m0 +4 +3 -3 -4 -2 -1
// expect: +1 +2 +101 +102 -102 -101 m0 +101 +102 -102 -101 m0 +3 +4 -4 -3 -2 -1
// expect: +1 +2 +101 +102 -102 -101 m0 +101 +102 -102 -101 m0 +4 +3 -3 -4 -2 -1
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

void run() { T a(1), b(2); [b, a] {}; mark(0); [=] { b.id + a.id; }; mark(0); [x = T(3), y = T(4)] {}; }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
