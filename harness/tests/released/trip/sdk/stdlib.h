#pragma once
#include <unwindle_sdk.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1

__UNWINDLE_C void* malloc(size_t);
__UNWINDLE_C void* calloc(size_t, size_t);
__UNWINDLE_C void free(void*);
__UNWINDLE_C int abs(int);
__UNWINDLE_C long labs(long);
__UNWINDLE_C int atexit(void (*)(void));
__UNWINDLE_C __attribute__((noreturn)) void abort(void);
__UNWINDLE_C __attribute__((noreturn)) void exit(int);
__UNWINDLE_C __attribute__((noreturn)) void _exit(int);
__UNWINDLE_C __attribute__((noreturn)) void _Exit(int);
