// source: none
// flags: -std=c++17
// basis: firm
// rule: aggregate-element, scope-exit: [dcl.struct.bind], [except.ctor] a structured binding copies an array element by element, and a throw destroys the copies so far.
// expect: +1 +2 +3 +4 +101 +102 +103 +104 m103 -104 -103 -102 -101 +101 +102 +103 -103 -102 -101 -4 -3 -2 -1 c104
// shows-on: none
#include <initializer_list>
extern "C" int printf(const char*, ...);
int fuse = 0;  // the construction that brings this to zero throws its id
struct F {     // traced object; a copy gets id + 100
  int id;
  F(int i) : id(i) { if (--fuse == 0) throw id; printf("+%d ", id); }
  F(const F& o) : F(o.id + 100) {}
  ~F() { printf("-%d ", id); }
};
int mark(int k) { printf("m%d ", k); return k; }

void run() {
  F matrix[2][2] = {{1, 2}, {3, 4}};
  for (int n : {0, 4}) {
    fuse = n;
    auto [top, bottom] = matrix;
    mark(bottom[0].id);
  }
}

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
