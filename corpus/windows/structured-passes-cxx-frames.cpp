// source: none
// flags: --target=x86_64-pc-windows-msvc
// basis: firm
// rule: unwinding: without /EHa, a structured exception runs no destructor and no catch (...).
// expect: +1 handler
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
  try {
    T local(1);
    RaiseException(0xe0000001, 0, 0, 0);
  } catch (...) { printf("caught "); throw; }
}
int main() {
  __try { work(); } __except (1) { printf("handler"); }
}
