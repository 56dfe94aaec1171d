// source: none
// flags: --target=x86_64-pc-windows-msvc
// basis: firm
// rule: handler, finally: every filter runs before any __finally, and reads and writes the locals of its own frame.
// expect: inner1 outer11 fin11:1 handler11 e0000005
// shows-on: none
#include <stdio.h>
#include <windows.h>

static void work(int* count) {
  __try {
    RaiseException(0xe0000005, 0, 0, 0);
  } __except (printf("inner%d ", *count), *count += 10, EXCEPTION_CONTINUE_SEARCH) {
    printf("wrong ");
  }
}
static void guard(int* count) {
  __try { work(count); } __finally { printf("fin%d:%d ", *count, AbnormalTermination()); }
}
int main(void) {
  int count = 1;
  __try { guard(&count); }
  __except (printf("outer%d ", count), EXCEPTION_EXECUTE_HANDLER) {
    printf("handler%d %lx", count, GetExceptionCode());
  }
  return 0;
}
