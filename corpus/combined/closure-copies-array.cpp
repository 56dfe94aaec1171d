// source: none
// flags: -std=c++17
// basis: firm
// rule: aggregate-element, constructed-subobject: [except.ctor] a throw while an array is captured, or while the closure is copied, destroys the elements copied so far.
// expect: +1 +2 +3 +101 +102 -102 -101 c103 +101 +102 +103 +201 -201 c202 m102 -103 -102 -101 -3 -2 -1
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

void run() {
  F row[3] = {1, 2, 3};
  fuse = 3;
  attempt([&] { auto never = [row] {}; });
  auto kept = [row] { mark(row[1].id); };
  fuse = 2;
  attempt([&] { auto copy = kept; });
  kept();
}

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
