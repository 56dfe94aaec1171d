// Models of library functions, read before every case. A library function that has no body in its
// header is given the body of the function with its name in `model`.
#pragma clang system_header

// GCC's reproducers use these builtins, which Clang lacks.
extern "C" {
int __builtin_puts(const char*);
int __builtin_putchar(int);
void __builtin_exit(int) __attribute__((noreturn));
void __builtin__exit(int) __attribute__((noreturn));
void __builtin__Exit(int) __attribute__((noreturn));
}

namespace __unwindle {
namespace model {}
#if __cplusplus >= 201103L

typedef decltype(sizeof 0) size_t;

// Each of these is the core primitive of the same name.
namespace primitive {
void copy_bytes(void*, const void*, size_t);
void move_bytes(void*, const void*, size_t);
void fill_bytes(void*, int, size_t);
int compare_bytes(const void*, const void*, size_t);
int compare_strings(const char*, const char*, size_t);
void* find_byte(const void*, int, size_t);
size_t string_length(const char*, size_t);
bool same_block(const void*, const void*);
void* allocate(size_t, unsigned char);
void free(void*, unsigned char);
void* allocate_exception(size_t);
void free_exception(void*);
void adopt_exception(void*, void*, void*);
void* current_exception();
void retain_exception(void*);
void release_exception(void*);
void rethrow_exception(void*);
int uncaught_exceptions();
void* set_terminate(void*);
void terminate();
void at_exit(void*);
void exit(int);
void halt(int);
void abort();
void trap();
int print(int, const char*, ...);
void write(int, const void*, size_t);
} // namespace primitive

const size_t unlimited = ~size_t(0);
const unsigned char fromMalloc = __UNWINDLE_FROM_MALLOC;

// The first word of a stream is its file descriptor.
struct Stream {
  int descriptor;
};

inline void defaultTerminate() {
  primitive::set_terminate(nullptr);
  primitive::terminate();
}

// Itanium ABI 2.9.5. Each class has exactly one of these.
struct ClassInfo {
  const void *table, *name;
  unsigned flags, baseCount;
  struct Base {
    const ClassInfo* type;
    long offsetAndFlags;
  };
};

// Calls `visit` on the object and each of its bases, with whether the way there is public.
template <class Visit>
void forEachSubobject(const ClassInfo* type, char* object, bool isPublic, Visit visit) {
  visit(type, object, isPublic);
  for (unsigned index = 0; index < type->baseCount; ++index) {
    const ClassInfo::Base& base = ((const ClassInfo::Base*)(type + 1))[index];
    long offset = base.offsetAndFlags >> 8;
    if (base.offsetAndFlags & 1)
      offset = *(long*)(*(char**)object + offset);
    forEachSubobject(base.type, object + offset, isPublic && (base.offsetAndFlags & 2), visit);
  }
}

namespace model {

// [expr.dynamic.cast]
inline void* dynamic_cast_or_null(char* source, const ClassInfo* from, const ClassInfo* to) {
  struct Unique {
    char* found;
    bool isAmbiguous;
    void add(char* object) {
      isAmbiguous |= found && found != object;
      found = object;
    }
  } derived = {}, anywhere = {};
  auto holdsSource = [&](const ClassInfo* type, char* object) {
    bool holds = false;
    forEachSubobject(type, object, true, [&](const ClassInfo* base, char* at, bool isPublic) {
      holds |= base == from && at == source && isPublic;
    });
    return holds;
  };
  char* table = *(char**)source;
  char* whole = source + ((long*)table)[-2];
  const ClassInfo* wholeType = ((const ClassInfo**)table)[-1];
  bool targetIsPublic = false;
  forEachSubobject(wholeType, whole, true, [&](const ClassInfo* type, char* object, bool isPublic) {
    if (type != to)
      return;
    anywhere.add(object);
    targetIsPublic |= isPublic;
    if (holdsSource(type, object))
      derived.add(object);
  });
  if (derived.found && !derived.isAmbiguous)
    return derived.found;
  return targetIsPublic && !anywhere.isAmbiguous && holdsSource(wholeType, whole) ? anywhere.found
                                                                                  : nullptr;
}

// <string.h>
inline void* memcpy(void* to, const void* from, size_t size) {
  primitive::copy_bytes(to, from, size);
  return to;
}
inline void* memmove(void* to, const void* from, size_t size) {
  primitive::move_bytes(to, from, size);
  return to;
}
inline void* memset(void* to, int byte, size_t size) {
  primitive::fill_bytes(to, byte, size);
  return to;
}
inline int memcmp(const void* a, const void* b, size_t size) {
  return primitive::compare_bytes(a, b, size);
}
inline void* memchr(const void* in, int byte, size_t size) {
  return primitive::find_byte(in, byte, size);
}
inline size_t strlen(const char* text) { return primitive::string_length(text, unlimited); }
inline size_t strnlen(const char* text, size_t most) {
  return primitive::string_length(text, most);
}
inline int strcmp(const char* a, const char* b) {
  return primitive::compare_strings(a, b, unlimited);
}
inline int strncmp(const char* a, const char* b, size_t most) {
  return primitive::compare_strings(a, b, most);
}
inline void* strcpy(char* to, const char* from) { return memcpy(to, from, strlen(from) + 1); }
inline void* strncpy(char* to, const char* from, size_t size) {
  size_t length = strnlen(from, size);
  memset(to + length, 0, size - length);
  return memcpy(to, from, length);
}
inline void* strcat(char* to, const char* from) {
  strcpy(to + strlen(to), from);
  return to;
}
inline void* strncat(char* to, const char* from, size_t most) {
  char* end = to + strlen(to);
  size_t length = strnlen(from, most);
  memcpy(end, from, length);
  end[length] = 0;
  return to;
}
inline void* strchr(const char* text, int byte) { return memchr(text, byte, strlen(text) + 1); }
inline const char* strrchr(const char* text, int byte) {
  for (size_t at = strlen(text) + 1; at-- != 0;)
    if (text[at] == char(byte))
      return text + at;
  return nullptr;
}
inline const char* strstr(const char* text, const char* part) {
  for (size_t length = strlen(part); strncmp(text, part, length) != 0; ++text)
    if (*text == 0)
      return nullptr;
  return text;
}

// <stdlib.h>
inline void* malloc(size_t size) { return primitive::allocate(size, fromMalloc); }
inline void* calloc(size_t count, size_t size) {
  return memset(malloc(count * size), 0, count * size);
}
inline void free(void* block) { primitive::free(block, fromMalloc); }
inline void* strdup(const char* text) { return strcpy((char*)malloc(strlen(text) + 1), text); }
inline int abs(int number) { return number < 0 ? -number : number; }
inline long labs(long number) { return number < 0 ? -number : number; }
inline void abort() { primitive::abort(); }
inline void trap() { primitive::trap(); }
inline void exit(int status) { primitive::exit(status); }
inline void _Exit(int status) { primitive::halt(status); }
inline void _exit(int status) { primitive::halt(status); }
inline int atexit(void* handler) {
  primitive::at_exit(handler);
  return 0;
}
inline void __assert_fail(const char*, const char*, unsigned, const char*) { primitive::abort(); }

// <stdio.h>
inline Stream cout = {1}, cerr = {2}, clog = {2};
inline Stream *const stdout = &cout, *const stderr = &cerr;
inline int fputs(const char* text, Stream* to) {
  primitive::write(to->descriptor, text, strlen(text));
  return 1;
}
inline int fputc(int byte, Stream* to) {
  unsigned char character = byte;
  primitive::write(to->descriptor, &character, 1);
  return character;
}
inline int putc(int byte, Stream* to) { return fputc(byte, to); }
inline int putchar(int byte) { return fputc(byte, stdout); }
inline int puts(const char* text) { return primitive::print(1, "%s\n", text); }
inline size_t fwrite(const void* bytes, size_t size, size_t count, Stream* to) {
  primitive::write(to->descriptor, bytes, size * count);
  return size == 0 ? 0 : count;
}
inline int fflush(Stream*) { return 0; }
// A native run ignores these two as well: its output is always unbuffered.
inline void setbuf(Stream*, char*) {}
inline int setvbuf(Stream*, char*, int, size_t) { return 0; }

// <ostream>. Each `insert` is one overload of operator<<, in the stream's initial format.
inline Stream* flush(Stream* to) { return to; }
inline Stream* endl(Stream* to) { return fputc('\n', to), to; }
inline Stream* __ostream_insert(Stream* to, const char* text, long size) {
  return primitive::write(to->descriptor, text, size), to;
}
inline Stream* insert(Stream* to, Stream* (*manipulate)(Stream*)) { return manipulate(to); }
inline Stream* insert(Stream* to, const char* text) { return fputs(text, to), to; }
inline Stream* insert(Stream* to, char byte) { return fputc(byte, to), to; }
inline Stream* insert(Stream* to, signed char byte) { return fputc(byte, to), to; }
inline Stream* insert(Stream* to, unsigned char byte) { return fputc(byte, to), to; }
inline Stream* insert(Stream* to, const void* address) {
  return primitive::print(to->descriptor, address ? "%p" : "0", address), to;
}
#define __UNWINDLE_INSERT(Number, format)                                                          \
  inline Stream* insert(Stream* to, Number number) {                                               \
    return primitive::print(to->descriptor, format, number), to;                                   \
  }
__UNWINDLE_INSERT(bool, "%d")
__UNWINDLE_INSERT(short, "%d")
__UNWINDLE_INSERT(unsigned short, "%d")
__UNWINDLE_INSERT(int, "%d")
__UNWINDLE_INSERT(unsigned, "%u")
__UNWINDLE_INSERT(long, "%ld")
__UNWINDLE_INSERT(unsigned long, "%lu")
__UNWINDLE_INSERT(long long, "%lld")
__UNWINDLE_INSERT(unsigned long long, "%llu")
__UNWINDLE_INSERT(float, "%g")
__UNWINDLE_INSERT(double, "%g")

// <string>. The library's own compares the addresses of unrelated objects.
struct String {
  const char* text;
  size_t size;
};
inline bool _M_disjunct(const String* string, const char* other) {
  return !primitive::same_block(string->text, other) || other < string->text ||
         other > string->text + string->size;
}

// <sys/single_threaded.h>
inline char __libc_single_threaded = 1;

// <exception>
inline void terminate() { primitive::terminate(); }
inline void* set_terminate(void* handler) {
  void* old = primitive::set_terminate(handler);
  return old ? old : (void*)defaultTerminate;
}
inline void* get_terminate() {
  void* handler = set_terminate(nullptr);
  set_terminate(handler);
  return handler;
}
inline int uncaught_exceptions() { return primitive::uncaught_exceptions(); }
inline bool uncaught_exception() { return uncaught_exceptions() != 0; }
inline void* __cxa_allocate_exception(size_t size) { return primitive::allocate_exception(size); }
inline void __cxa_free_exception(void* object) { primitive::free_exception(object); }
inline void* __cxa_init_primary_exception(void* object, void* type, void* destructor) {
  primitive::adopt_exception(object, type, destructor);
  return object;
}

} // namespace model
#endif
} // namespace __unwindle
