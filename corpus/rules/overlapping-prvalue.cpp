// source: none
// flags: -std=c++20
// basis: unsettled
// rule: overlapping-prvalue: [dcl.init.general] a prvalue initialises the base of an aggregate with no copy, though the ABI cannot always allow it (CWG2403).
// expect: +1 +2 m1 -2 -1
// shows-on: clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2 => "+1 +101 +2 -1 m1 -2 -101"
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
int mark(int k) { printf("m%d ", k); return k; }

struct Derived : T { T own; };
T make(int i) { return T(i); }
void run() { Derived d{make(1), 2}; mark(1); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
