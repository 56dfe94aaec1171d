// source: none
// flags: -std=c++17
// basis: latitude
// rule: evaluation, temporary: [intro.execution], [over.match.oper] the operands of + have no fixed order, whether it is built in or overloaded.
// expect: +2 +1 -1 -2 m0 +3 +4 -4 -3
// expect: +1 +2 -2 -1 m0 +3 +4 -4 -3
// expect: +1 +2 -2 -1 m0 +4 +3 -3 -4
// expect: +2 +1 -1 -2 m0 +4 +3 -3 -4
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

void operator+(const T&, const T&) {}
void run() { T(1) + T(2); mark(0); int n = T(3).id + T(4).id; }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
