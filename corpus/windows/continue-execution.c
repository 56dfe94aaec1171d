// source: none
// flags: --target=x86_64-pc-windows-msvc
// basis: firm
// rule: handler: a filter that gives -1 returns to the raise, with nothing unwound, and sees its parameters.
// expect: 2:40:2 resumed fin0 end
// shows-on: none
#include <stdio.h>
#include <windows.h>

static int look(EXCEPTION_POINTERS* pointers) {
  EXCEPTION_RECORD* record = pointers->ExceptionRecord;
  printf("%lu:%llu:%llu ", record->NumberParameters, record->ExceptionInformation[0],
         record->ExceptionInformation[1]);
  return EXCEPTION_CONTINUE_EXECUTION;
}
int main(void) {
  ULONG_PTR values[] = {40, 2};
  __try {
    __try {
      RaiseException(0xe0000001, 0, 2, values);
      printf("resumed ");
    } __finally { printf("fin%d ", AbnormalTermination()); }
  } __except (look(GetExceptionInformation())) { printf("wrong "); }
  printf("end");
  return 0;
}
