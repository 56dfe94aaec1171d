// source: none
// flags: --target=x86_64-pc-windows-msvc -fasync-exceptions
// basis: firm
// rule: unwinding, handler: under /EHa, a structured exception runs destructors, and catch (...) takes and rethrows it.
// expect: +1 -1 caught handler
// shows-on: none
// lacking: clang++-16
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
