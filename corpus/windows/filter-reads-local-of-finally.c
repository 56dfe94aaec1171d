// source: none
// flags: --target=x86_64-pc-windows-msvc
// basis: firm
// rule: evaluation: [intro.abstract] a filter inside a __finally block sees the variables of that block.
// expect: filter42 handler end
// shows-on: clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2 => "filter0 handler end"
#include <stdio.h>
#include <windows.h>
volatile int answer = 42;
int main(void) {
  __try {
  } __finally {
    int local = answer;
    __try { RaiseException(0xe0000001, 0, 0, 0); }
    __except (printf("filter%d ", local), 1) { printf("handler "); }
  }
  printf("end");
  return 0;
}
