// source: none
// flags: --target=x86_64-pc-windows-msvc
// basis: firm
// rule: exception-object: Microsoft's runtime destroys a C++ exception as soon as a filter accepts it.
// expect: +1 +2 e06d7363 -2 -1 handler
// shows-on: none
#include <stdio.h>
#include <windows.h>
struct T {
  int id;
  T(int n) : id(n) { printf("+%d ", id); }
  T(const T& other) : id(other.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};

void work() {
  T local(1);
  throw T(2);
}
int main() {
  __try { work(); } __except (printf("%lx ", GetExceptionCode()), 1) { printf("handler"); }
}
