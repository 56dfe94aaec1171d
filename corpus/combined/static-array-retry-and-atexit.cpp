// source: none
// flags: -std=c++17
// basis: firm
// rule: static-guard, static-object, aggregate-element: [stmt.dcl], [basic.start.term] a half-built static array is unwound and tried again, and statics and atexit functions end in one reverse order.
// expect: +9 +1 +2 -2 -1 c3 +1 +2 +3 +4 m0 -4 -3 -2 -1 m5 -9
// shows-on: none
#include <cstdlib>
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
int fuse = 0;  // the construction that brings this to zero throws its id
struct F {     // traced object; a copy gets id + 100
  int id;
  F(int i) : id(i) { if (--fuse == 0) throw id; printf("+%d ", id); }
  F(const F& o) : F(o.id + 100) {}
  ~F() { printf("-%d ", id); }
};
int mark(int k) { printf("m%d ", k); return k; }
template <class Body> void attempt(Body body) {
  try { body(); } catch (int k) { printf("c%d ", k); }
}

T global(9);
void table() {
  static F cells[3] = {1, 2, 3};
  static const T& extended = T(4);
}
int main() {
  fuse = 3;
  attempt(table);
  std::atexit([] { mark(5); });
  attempt(table);
  attempt(table);
  mark(0);
}
