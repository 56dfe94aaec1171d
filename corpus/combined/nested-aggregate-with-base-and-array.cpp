// source: none
// flags: -std=c++17
// basis: firm
// rule: aggregate-element: [except.ctor] wherever a nested aggregate's initialisation throws, the finished bases, members and elements are destroyed in reverse.
// expect: c1 +1 -1 c2 +1 +2 -2 -1 c3 +1 +2 +3 -3 -2 -1 c4 +1 +2 +3 +4 -4 -3 -2 -1 c5 +1 +2 +3 +4 +5 m0 -5 -4 -3 -2 -1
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

struct Base { F b; };
struct Row { F cells[2]; };
struct Table : Base { Row row; F last = 4; F tail{5}; };
void run() {
  for (int n = 1; n <= 6; ++n) {
    fuse = n;
    attempt([] { Table t{{1}, {{2, 3}}}; mark(0); });
  }
}

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
