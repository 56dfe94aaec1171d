// source: none
// flags: -std=c++17
// basis: firm
// rule: static-guard, static-object: [stmt.dcl] an initialisation that throws is tried again, and one that finishes is not.
// expect: c1 +2 m0 -2
// shows-on: none
extern "C" int printf(const char*, ...);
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

void once(int i) { static F f(i); }
int main() {
  fuse = 1;
  for (int i = 1; i <= 3; ++i) attempt([i] { once(i); });
  mark(0);
}
