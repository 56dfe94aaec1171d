// source: none
// flags: --target=x86_64-pc-windows-msvc
// basis: unsettled
// rule: abandoned-exception: a C++ exception is never destroyed if a __finally throws another while it unwinds.
// expect: +1 caught2
// shows-on: none
#include <stdio.h>
struct T {
  int id;
  T(int n) : id(n) { printf("+%d ", id); }
  T(const T& other) : id(other.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};

void first() { throw T(1); }
void second() { throw 2; }
void work() { __try { first(); } __finally { second(); } }
int main() {
  try { work(); } catch (T&) { printf("wrong"); } catch (int n) { printf("caught%d", n); }
}
