// source: none
// flags: -std=c++17
// basis: latitude
// rule: base-from-prvalue, aggregate-element: [dcl.init.aggr] an aggregate's base that a call initialises may be copied from the result (CWG2403), which then lasts for the full-expression.
// expect: +1 +2 m1 -2 -1
// expect: +1 +101 +2 -1 m1 -2 -101
// shows-on: none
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
