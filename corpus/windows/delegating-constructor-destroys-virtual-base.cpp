// source: none
// flags: --target=x86_64-pc-windows-msvc
// basis: firm
// rule: delegated-object: [except.ctor] when a base's delegating constructor throws, the virtual base is destroyed once, by the most derived class.
// expect: +1 -1 caught
// shows-on: clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2 => "+1 -1 -1 caught"
#include <stdio.h>
struct Root {
  Root() { printf("+1 "); }
  ~Root() { printf("-1 "); }
};
struct Middle : virtual Root {
  Middle(int) {}
  Middle() : Middle(0) { throw 0; }
};
struct Leaf : Middle {};
int main() {
  try { Leaf leaf; } catch (int) { printf("caught"); }
}
