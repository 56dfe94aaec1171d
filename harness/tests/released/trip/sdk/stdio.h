#pragma once
#include <unwindle_sdk.h>

typedef struct _iobuf FILE;
__UNWINDLE_C FILE* __acrt_iob_func(unsigned);
#define stdout (__acrt_iob_func(1))
#define stderr (__acrt_iob_func(2))
#define EOF (-1)
#define _IOFBF 0
#define _IONBF 4
#define _IOLBF 64

__UNWINDLE_C int printf(const char*, ...);
__UNWINDLE_C int fprintf(FILE*, const char*, ...);
__UNWINDLE_C int sprintf(char*, const char*, ...);
__UNWINDLE_C int snprintf(char*, size_t, const char*, ...);
__UNWINDLE_C int puts(const char*);
__UNWINDLE_C int putchar(int);
__UNWINDLE_C int fputs(const char*, FILE*);
__UNWINDLE_C int fputc(int, FILE*);
__UNWINDLE_C int putc(int, FILE*);
__UNWINDLE_C size_t fwrite(const void*, size_t, size_t, FILE*);
__UNWINDLE_C int fflush(FILE*);
__UNWINDLE_C void setbuf(FILE*, char*);
__UNWINDLE_C int setvbuf(FILE*, char*, int, size_t);
