// source: none
// flags: -std=c++17
// basis: firm
// rule: evaluation: [assertions.assert], [basic.start.term] a failed assertion aborts, which destroys nothing.
// expect: +1 +2 +3 -3 +4
// shows-on: none
#include <cassert>
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
int mark(int k) { printf("m%d ", k); return k; }

T global(1);
int main() {
  T local(2);
  assert(T(3).id == 3);
  assert(T(4).id == 0);
  mark(0);
}
