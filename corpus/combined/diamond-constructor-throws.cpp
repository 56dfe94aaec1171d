// source: none
// flags: -std=c++17
// basis: firm
// rule: constructed-subobject: [class.base.init], [except.ctor] only the most derived class builds a virtual base, and it is destroyed once, last.
// expect: +1 m0 -1 c2 +1 m0 +2 m1 -2 -1 c3 +1 m0 +2 m1 +3 m2 -3 -2 -1 c4 +1 m0 +2 m1 +3 m2 +4 m3 -4 -3 -2 -1
// shows-on: none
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
int boom(int k) { throw k; }
int mark(int k) { printf("m%d ", k); return k; }
template <class Body> void attempt(Body body) {
  try { body(); } catch (int k) { printf("c%d ", k); }
}

struct Root {
  F f;
  Root(int i) : f(i) { who(); }
  virtual void who() { mark(0); }
};
struct Left : virtual Root {
  F f{2};
  Left() : Root(T(8).id) { who(); }
  void who() override { mark(1); }
};
struct Right : virtual Root {
  F f{3};
  Right() : Root(boom(9)) { static_cast<Root*>(this)->who(); }
  void who() override { mark(2); }
};
struct Leaf : Left, Right {
  F f{4};
  Leaf() : Root(1) {}
  void who() override { mark(3); }
};
void run() {
  for (int n = 2; n <= 5; ++n) {
    fuse = n;
    attempt([] { Leaf leaf; static_cast<Root&>(leaf).who(); });
  }
}

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
