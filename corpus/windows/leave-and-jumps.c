// source: none
// flags: --target=x86_64-pc-windows-msvc
// basis: firm
// rule: finally: falling out and __leave are normal ways out of a __try; continue, break, goto and return are not.
// expect: f0:0 f1:0 f2:1 f3:1 g:1 r:1 got7
// shows-on: clang++-16 -O0/-O2, clang++-19 -O2, clang++-22 -O2 => "f0:0 f1:0 f2:1 f3:1 g:1 r:0 got7"
#include <stdio.h>
#include <windows.h>

static int early(void) {
  int result = 7;
  __try { return result; } __finally { result = 8; printf("r:%d ", AbnormalTermination()); }
  return 0;
}
int main(void) {
  for (int i = 0;; i++) {
    __try {
      if (i == 1) __leave;
      if (i == 2) continue;
      if (i == 3) break;
    } __finally { printf("f%d:%d ", i, AbnormalTermination()); }
  }
  __try { goto out; } __finally { printf("g:%d ", AbnormalTermination()); }
out:
  printf("got%d", early());
  return 0;
}
