// Models of the C++ library, read before every C++ case and after c_functions.inc. A library
// function with no body in its header is given that of the function with its name in `model`.
// It must be valid in C++98 too.
#pragma clang system_header

namespace __unwindle {

typedef __decltype(sizeof 0) size_t;
typedef __decltype((char*)0 - (char*)0) ptrdiff_t;
typedef __unwindle_Stream Stream;
} // namespace __unwindle

bool __unwindle_core_same_block(const void*, const void*);
void* __unwindle_core_allocate_exception(__SIZE_TYPE__);
void __unwindle_core_free_exception(void*);
void __unwindle_core_adopt_exception(void*, void*, void*);
void* __unwindle_core_current_exception();
void __unwindle_core_retain_exception(void*);
void __unwindle_core_release_exception(void*);
void __unwindle_core_rethrow_exception(void*);
int __unwindle_core_uncaught_exceptions();
void* __unwindle_core_set_terminate(void*);
void __unwindle_core_terminate();

namespace __unwindle {

inline void defaultTerminate() {
  __unwindle_core_set_terminate(0);
  __unwindle_core_terminate();
}

// Itanium ABI 2.9.5. Each class has exactly one of these.
struct ClassInfo {
  const void *table, *name;
  unsigned flags, baseCount;
  struct Base {
    const ClassInfo* type;
    ptrdiff_t offsetAndFlags;
  };
};

// Calls `visit` on the object and each of its bases, with whether the way there is public.
template <class Visit>
void forEachSubobject(const ClassInfo* type, char* object, bool isPublic, Visit& visit) {
  visit(type, object, isPublic);
  for (unsigned index = 0; index < type->baseCount; ++index) {
    const ClassInfo::Base& base = ((const ClassInfo::Base*)(type + 1))[index];
    ptrdiff_t offset = base.offsetAndFlags >> 8;
    if (base.offsetAndFlags & 1)
      offset = *(ptrdiff_t*)(*(char**)object + offset);
    forEachSubobject(base.type, object + offset, isPublic && (base.offsetAndFlags & 2), visit);
  }
}

// The operand of a dynamic_cast.
struct Source {
  const ClassInfo* type;
  char* address;
  bool isFound;

  void operator()(const ClassInfo* base, char* at, bool isPublic) {
    isFound |= base == type && at == address && isPublic;
  }
  bool isIn(const ClassInfo* holder, char* object) {
    isFound = false;
    forEachSubobject(holder, object, true, *this);
    return isFound;
  }
};

// The subobjects of the class that a dynamic_cast asks for.
struct Targets {
  struct Unique {
    char* found;
    bool isAmbiguous;
    void add(char* object) {
      isAmbiguous |= found && found != object;
      found = object;
    }
  };
  Source source;
  const ClassInfo* wanted;
  Unique derived, anywhere;
  bool isPublic;

  void operator()(const ClassInfo* type, char* object, bool isReachable) {
    if (type != wanted)
      return;
    anywhere.add(object);
    isPublic |= isReachable;
    if (source.isIn(type, object))
      derived.add(object);
  }
};

inline void (*unexpectedHandler)() = 0;

// [set.terminate], [unexpected]: the library may go by the handler of the time of the throw.
inline void requireNoException() {
  if (__unwindle_core_uncaught_exceptions() != 0 || __unwindle_core_current_exception())
    __unwindle_unsupported("setting a terminate or unexpected handler while an exception is active");
}

namespace model {

// [type.info]: the ABI does not fix the mangling of what is local or has no name. A byte after
// the name tells of such a type.
inline void requireFixedSpelling(const char* name) {
  if (name[__unwindle_strlen(name) + 1])
    __unwindle_unsupported("the compiler's own spelling of this type's name");
}

// std::sort counts bits.
inline int clzll(unsigned long long bits) {
  if (bits == 0)
    __builtin_unreachable();
  int zeros = 0;
  for (; bits >> 63 == 0; bits <<= 1)
    ++zeros;
  return zeros;
}
inline int clzl(unsigned long bits) { return clzll(bits) - 64 + 8 * int(sizeof bits); }
inline int clz(unsigned bits) { return clzll(bits) - 32; }

// [expr.dynamic.cast]
inline void* dynamic_cast_or_null(char* source, const ClassInfo* from, const ClassInfo* to) {
  char* table = *(char**)source;
  char* whole = source + ((ptrdiff_t*)table)[-2];
  const ClassInfo* wholeType = ((const ClassInfo**)table)[-1];
  Targets targets = {{from, source, false}, to};
  forEachSubobject(wholeType, whole, true, targets);
  if (targets.derived.found && !targets.derived.isAmbiguous)
    return targets.derived.found;
  return targets.isPublic && !targets.anywhere.isAmbiguous && targets.source.isIn(wholeType, whole)
             ? targets.anywhere.found
             : 0;
}

// <ostream>. Each `insert` is one overload of operator<<, in the stream's initial format.
inline Stream* flush(Stream* to) { return to; }
inline Stream* endl(Stream* to) { return __unwindle_fputc('\n', to), to; }
inline Stream* __ostream_insert(Stream* to, const char* text, ptrdiff_t size) {
  return __unwindle_core_write(to->descriptor, text, size), to;
}
inline Stream* insert(Stream* to, Stream* (*manipulate)(Stream*)) { return manipulate(to); }
inline Stream* insert(Stream* to, const char* text) { return __unwindle_fputs(text, to), to; }
inline Stream* insert(Stream* to, char byte) { return __unwindle_fputc(byte, to), to; }
inline Stream* insert(Stream* to, signed char byte) { return __unwindle_fputc(byte, to), to; }
inline Stream* insert(Stream* to, unsigned char byte) { return __unwindle_fputc(byte, to), to; }
inline Stream* insert(Stream* to, const void* address) {
  return __unwindle_core_print(to->descriptor, address ? "%p" : "0", address), to;
}
#define __UNWINDLE_INSERT(Number, format)                                                          \
  inline Stream* insert(Stream* to, Number number) {                                               \
    return __unwindle_core_print(to->descriptor, format, number), to;                                   \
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
  return !__unwindle_core_same_block(string->text, other) || other < string->text ||
         other > string->text + string->size;
}

// <sys/single_threaded.h>
inline char __libc_single_threaded = 1;

// <exception>
inline void terminate() { __unwindle_core_terminate(); }
inline void* set_terminate(void* handler) {
  requireNoException();
  void* old = __unwindle_core_set_terminate(handler);
  return old ? old : (void*)defaultTerminate;
}
inline void* get_terminate() {
  void* handler = __unwindle_core_set_terminate(0);
  __unwindle_core_set_terminate(handler);
  return handler ? handler : (void*)defaultTerminate;
}
inline void unexpected() {
  if (unexpectedHandler)
    unexpectedHandler();
  terminate();
}
inline void* get_unexpected() {
  return unexpectedHandler ? (void*)unexpectedHandler : (void*)terminate;
}
inline void* set_unexpected(void (*handler)()) {
  requireNoException();
  void* old = get_unexpected();
  unexpectedHandler = handler;
  return old;
}
inline int uncaught_exceptions() { return __unwindle_core_uncaught_exceptions(); }
inline bool uncaught_exception() { return uncaught_exceptions() != 0; }
inline void* __cxa_allocate_exception(size_t size) { return __unwindle_core_allocate_exception(size); }
inline void __cxa_free_exception(void* object) { __unwindle_core_free_exception(object); }
inline void* __cxa_init_primary_exception(void* object, void* type, void* destructor) {
  __unwindle_core_adopt_exception(object, type, destructor);
  return object;
}

} // namespace model
} // namespace __unwindle
