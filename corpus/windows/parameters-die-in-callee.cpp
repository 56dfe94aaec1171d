// source: none
// flags: --target=x86_64-pc-windows-msvc
// basis: firm
// rule: parameter: in Microsoft's ABI the callee destroys its parameters, from the left, after its function-try-block.
// expect: +2 +1 handler -1 -2 after
// shows-on: none
#include <stdio.h>
struct T {
  int id;
  T(int n) : id(n) { printf("+%d ", id); }
  T(const T& other) : id(other.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};

int take(T, T) try { throw 1; } catch (int) { return printf("handler "); }
int main() { take(T(1), T(2)), printf("after"); }
