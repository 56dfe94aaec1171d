// Models of the C library, read before every case, and so written in both C and C++. A library
// function with no body of its own is given that of the function here with its name.
#pragma clang system_header

// GCC's reproducers use these builtins, which Clang lacks.
#ifdef __cplusplus
extern "C" {
#endif
int __builtin_puts(const char*);
int __builtin_putchar(int);
void __builtin_exit(int) __attribute__((noreturn));
void __builtin__exit(int) __attribute__((noreturn));
void __builtin__Exit(int) __attribute__((noreturn));
// A path that gets here is outside the model.
void __unwindle_unsupported(const char* what);
#ifdef __cplusplus
}
#endif

#define size_t __SIZE_TYPE__
#define UNLIMITED __SIZE_MAX__
#define Stream struct __unwindle_Stream
#define CORE(name) __unwindle_core_##name
#define MODEL(name) __unwindle_##name
#define DEFINE(Result, name) static __inline__ Result __unwindle_##name

// Each of these is the core primitive of the same name.
void CORE(copy_bytes)(void*, const void*, size_t);
void CORE(move_bytes)(void*, const void*, size_t);
void CORE(fill_bytes)(void*, int, size_t);
void CORE(unspecify_bytes)(void*, size_t);
int CORE(compare_bytes)(const void*, const void*, size_t);
int CORE(compare_strings)(const char*, const char*, size_t);
void* CORE(find_byte)(const void*, int, size_t);
size_t CORE(string_length)(const char*, size_t);
void* CORE(allocate)(size_t, unsigned char);
void CORE(free)(void*, unsigned char);
void CORE(at_exit)(void*);
void CORE(exit)(int);
void CORE(halt)(int);
void CORE(abort)(void);
void CORE(trap)(void);
int CORE(print)(int, const char*, ...);
void CORE(write)(int, const void*, size_t);
void CORE(raise_structured)(unsigned, unsigned, unsigned, const void*);

// <string.h>
DEFINE(void*, memcpy)(void* to, const void* from, size_t size) {
  CORE(copy_bytes)(to, from, size);
  return to;
}
DEFINE(void*, memmove)(void* to, const void* from, size_t size) {
  CORE(move_bytes)(to, from, size);
  return to;
}
DEFINE(void*, memset)(void* to, int byte, size_t size) {
  CORE(fill_bytes)(to, byte, size);
  return to;
}
DEFINE(int, memcmp)(const void* a, const void* b, size_t size) {
  return CORE(compare_bytes)(a, b, size);
}
DEFINE(void*, memchr)(const void* in, int byte, size_t size) {
  return CORE(find_byte)(in, byte, size);
}
DEFINE(size_t, strlen)(const char* text) { return CORE(string_length)(text, UNLIMITED); }
DEFINE(size_t, strnlen)(const char* text, size_t most) { return CORE(string_length)(text, most); }
DEFINE(int, strcmp)(const char* a, const char* b) { return CORE(compare_strings)(a, b, UNLIMITED); }
DEFINE(int, strncmp)(const char* a, const char* b, size_t most) {
  return CORE(compare_strings)(a, b, most);
}
DEFINE(void*, strcpy)(char* to, const char* from) {
  return MODEL(memcpy)(to, from, MODEL(strlen)(from) + 1);
}
DEFINE(void*, strncpy)(char* to, const char* from, size_t size) {
  size_t length = MODEL(strnlen)(from, size);
  MODEL(memset)(to + length, 0, size - length);
  return MODEL(memcpy)(to, from, length);
}
DEFINE(void*, strcat)(char* to, const char* from) {
  MODEL(strcpy)(to + MODEL(strlen)(to), from);
  return to;
}
DEFINE(void*, strncat)(char* to, const char* from, size_t most) {
  char* end = to + MODEL(strlen)(to);
  size_t length = MODEL(strnlen)(from, most);
  MODEL(memcpy)(end, from, length);
  end[length] = 0;
  return to;
}
DEFINE(void*, strchr)(const char* text, int byte) {
  return MODEL(memchr)(text, byte, MODEL(strlen)(text) + 1);
}
DEFINE(const char*, strrchr)(const char* text, int byte) {
  size_t at = MODEL(strlen)(text) + 1;
  while (at-- != 0)
    if (text[at] == (char)byte)
      return text + at;
  return 0;
}
DEFINE(const char*, strstr)(const char* text, const char* part) {
  size_t length = MODEL(strlen)(part);
  for (; MODEL(strncmp)(text, part, length) != 0; ++text)
    if (*text == 0)
      return 0;
  return text;
}

// <stdlib.h>
DEFINE(void*, malloc)(size_t size) { return CORE(allocate)(size, __UNWINDLE_FROM_MALLOC); }
DEFINE(void*, calloc)(size_t count, size_t size) {
  if (size != 0 && count > UNLIMITED / size) {
    // It fails, unless the optimiser leaves the call out.
    void* failed = 0;
    CORE(unspecify_bytes)(&failed, sizeof failed);
    return failed;
  }
  void* block = MODEL(malloc)(count * size);
  return block ? MODEL(memset)(block, 0, count * size) : block;
}
DEFINE(void, free)(void* block) { CORE(free)(block, __UNWINDLE_FROM_MALLOC); }
DEFINE(void*, strdup)(const char* text) {
  char* copy = (char*)MODEL(malloc)(MODEL(strlen)(text) + 1);
  return copy ? MODEL(strcpy)(copy, text) : copy;
}
DEFINE(int, abs)(int number) { return number < 0 ? -number : number; }
DEFINE(long, labs)(long number) { return number < 0 ? -number : number; }
DEFINE(void, abort)(void) { CORE(abort)(); }
DEFINE(void, trap)(void) { CORE(trap)(); }
DEFINE(void, exit)(int status) { CORE(exit)(status); }
DEFINE(void, _Exit)(int status) { CORE(halt)(status); }
DEFINE(void, _exit)(int status) { CORE(halt)(status); }
DEFINE(int, atexit)(void* handler) {
  CORE(at_exit)(handler);
  return 0;
}

// <stdio.h>. The first word of a stream is its file descriptor.
Stream {
  int descriptor;
  // With this, code that reads an ostream's table pointer is outside the model, and not undefined.
  int rest;
};
static Stream MODEL(cout) = {1, 0}, MODEL(cerr) = {2, 0}, MODEL(clog) = {2, 0};
static Stream *const MODEL(stdout) = &MODEL(cout), *const MODEL(stderr) = &MODEL(cerr);
DEFINE(int, fputs)(const char* text, Stream* to) {
  CORE(write)(to->descriptor, text, MODEL(strlen)(text));
#ifdef _WIN32
  return 0;
#else
  return 1;
#endif
}
DEFINE(int, fputc)(int byte, Stream* to) {
  unsigned char character = byte;
  CORE(write)(to->descriptor, &character, 1);
  return character;
}
DEFINE(int, putc)(int byte, Stream* to) { return MODEL(fputc)(byte, to); }
DEFINE(int, putchar)(int byte) { return MODEL(fputc)(byte, MODEL(stdout)); }
DEFINE(int, puts)(const char* text) {
  int count = CORE(print)(1, "%s\n", text);
#ifdef _WIN32
  count = 0;
#endif
  return count;
}
DEFINE(size_t, fwrite)(const void* bytes, size_t size, size_t count, Stream* to) {
  CORE(write)(to->descriptor, bytes, size * count);
  return size == 0 ? 0 : count;
}
DEFINE(int, fflush)(Stream* stream) { return 0; }
// A native run ignores these two as well: its output is always unbuffered.
DEFINE(void, setbuf)(Stream* stream, char* buffer) {}
DEFINE(int, setvbuf)(Stream* stream, char* buffer, int mode, size_t size) { return 0; }

#if defined _WIN32 || defined __wasm__
DEFINE(Stream*, __acrt_iob_func)(unsigned number) {
  return number == 1 ? MODEL(stdout) : number == 2 ? MODEL(stderr) : 0;
}
#endif

// <windows.h>
#ifdef _MSC_VER
DEFINE(void, RaiseException)(unsigned code, unsigned flags, unsigned count, const void* values) {
  CORE(raise_structured)(code, flags, count, values);
}
#endif

#undef size_t
#undef UNLIMITED
#undef Stream
#undef CORE
#undef MODEL
#undef DEFINE
