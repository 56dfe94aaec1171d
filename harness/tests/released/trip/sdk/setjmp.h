#pragma once
#include <unwindle_sdk.h>

// These are not modelled. A function that does not reach them can still be judged.
typedef __attribute__((aligned(16))) long long jmp_buf[32];
__UNWINDLE_C int _setjmp(jmp_buf);
__UNWINDLE_C __attribute__((noreturn)) void longjmp(jmp_buf, int);
#define setjmp _setjmp
