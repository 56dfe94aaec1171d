// source: none
// flags: --target=x86_64-pc-windows-msvc
// basis: firm
// rule: finally: an exception from a __finally replaces the one being unwound, and that block does not run again.
// expect: filter1 inner filter2 outer handler2
// shows-on: clang++-16 -O2, clang++-19 -O2 => "filter1 inner filter2 outer outer handler2"
// fails-as: clang/msvc/finally/repeated/finally/exception
#include <stdio.h>
#include <windows.h>

static void work(void) {
  __try {
    __try { RaiseException(0xe0000001, 0, 0, 0); }
    __finally { printf("inner "); RaiseException(0xe0000002, 0, 0, 0); }
  } __finally { printf("outer "); }
}
int main(void) {
  __try { work(); }
  __except (printf("filter%lu ", GetExceptionCode() & 15), 1) {
    printf("handler%lu", GetExceptionCode() & 15);
  }
  return 0;
}
