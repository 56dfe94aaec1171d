// source: none
// flags: -std=c++17
// basis: firm
// rule: temporary, parameter: [expr.prim.fold], [class.temporary] a fold is part of one full-expression, so its temporaries and parameters last to the end, or to a throw.
// expect: +1 m1 +2 m2 +0 m0 -0 -2 -1 +3 m3 +4 m4 -4 -3 c5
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

template <class... Ints> bool all(Ints... ids) {
  auto test = [](auto value) { return mark(value.id) != 0; };
  return (test(F(ids)) && ...);
}
void run() { all(1, 2, 0, 9); fuse = 3; all(3, 4, 5, 6); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
