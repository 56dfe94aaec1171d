// source: none
// flags: --target=x86_64-pc-windows-msvc
// basis: unsettled
// rule: constructor-parameter: the constructor has finished when its parameter throws, and its caller does not yet own the object.
// expect: +1 caught
// shows-on: none
#include <stdio.h>
struct T {
  int id;
  T(int n) : id(n) { printf("+%d ", id); }
  T(const T& other) : id(other.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};

struct Bomb { ~Bomb() noexcept(false) { throw 1; } };
struct Holder {
  T member;
  Holder(Bomb) : member(1) {}
};
int main() {
  try { Holder holder{Bomb()}; } catch (int) { printf("caught"); }
}
