// source: none
// flags: --target=x86_64-pc-windows-msvc
// basis: firm
// rule: handler: the search for an exception that a filter raises starts again at the first raise, and asks that filter too.
// expect: inner1 inner2 outer2 fin handler2
// shows-on: none
#include <stdio.h>
#include <windows.h>

static int inner(DWORD code) {
  printf("inner%lu ", code & 15);
  if (code == 0xe0000001)
    RaiseException(0xe0000002, 0, 0, 0);
  return EXCEPTION_CONTINUE_SEARCH;
}
static void fail(void) {
  __try { RaiseException(0xe0000001, 0, 0, 0); } __finally { printf("fin "); }
}
static void work(void) {
  __try { fail(); } __except (inner(GetExceptionCode())) { printf("wrong "); }
}
int main(void) {
  __try { work(); }
  __except (printf("outer%lu ", GetExceptionCode() & 15), 1) {
    printf("handler%lu", GetExceptionCode() & 15);
  }
  return 0;
}
