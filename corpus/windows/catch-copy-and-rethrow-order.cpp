// source: none
// flags: --target=x86_64-pc-windows-msvc
// basis: firm
// rule: catch-parameter: Microsoft's runtime copies a handler's parameter before it unwinds, but a rethrow first leaves the active handler.
// expect: +1 +2 +3 -3 +102 -1 c102 -102 -2
// shows-on: none
#include <stdio.h>
struct T {
  int id;
  T(int n) : id(n) { printf("+%d ", id); }
  T(const T& other) : id(other.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};

int main() {
  try {
    T outer(1);
    try {
      throw T(2);
    } catch (T&) {
      T inner(3);
      throw;
    }
  } catch (T copy) { printf("c%d ", copy.id); }
}
