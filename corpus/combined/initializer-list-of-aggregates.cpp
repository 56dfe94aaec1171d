// source: none
// flags: -std=c++17
// basis: firm
// rule: aggregate-element, extended-temporary: [dcl.init.list] a backing array is a temporary that the list extends, and a throw destroys its finished elements.
// expect: +1 +2 +3 +4 m1 m3 -4 -3 -2 -1 +1 +2 +3 -3 -2 -1 c4
// shows-on: g++-11 -O0/-O2 => "+1 +2 +3 +4 m1 m3 -4 -3 -2 -1 +1 +2 +3 -2 -1 c4"
// fails-as: gcc/linux/aggregate-element/missing/element/exception
// signature: gcc/*/aggregate-element/missing/element/exception*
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

struct Pair { F key, value; };
void visit() {
  std::initializer_list<Pair> pairs = {{1, 2}, {3, 4}};
  for (const auto& [key, value] : pairs) mark(key.id);
}
void run() { visit(); fuse = 4; visit(); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
