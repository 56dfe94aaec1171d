// As much of the C and C++ libraries as small cases use. A call of anything else ends its path with
// no verdict. Each is weak, since a case may have its own.

#include "harness/targets/wasm/runtime/system.h"

#include <cstdlib>
#include <cstring>

using namespace unwindle::runtime;
using unwindle::core::Ending;
using unwindle::core::HeapFamily;

#define UNWINDLE_WEAK __attribute__((weak))

extern "C" {

UNWINDLE_WEAK void* memmove(void* to, const void* from, size_t size) {
  return __builtin_memmove(to, from, size);
}
UNWINDLE_WEAK void* memcpy(void* to, const void* from, size_t size) {
  return __builtin_memmove(to, from, size);
}
UNWINDLE_WEAK void* memset(void* to, int byte, size_t size) {
  return __builtin_memset(to, byte, size);
}

UNWINDLE_WEAK int memcmp(const void* first, const void* second, size_t size) {
  const auto* left = static_cast<const unsigned char*>(first);
  const auto* right = static_cast<const unsigned char*>(second);
  for (size_t index = 0; index < size; ++index)
    if (left[index] != right[index])
      return left[index] - right[index];
  return 0;
}

UNWINDLE_WEAK size_t strnlen(const char* text, size_t limit) {
  size_t size = 0;
  while (size < limit && text[size] != 0)
    ++size;
  return size;
}
UNWINDLE_WEAK size_t strlen(const char* text) { return strnlen(text, SIZE_MAX); }
UNWINDLE_WEAK int strcmp(const char* first, const char* second) {
  return memcmp(first, second, strlen(first) + 1);
}
UNWINDLE_WEAK char* strcpy(char* to, const char* from) {
  return static_cast<char*>(memcpy(to, from, strlen(from) + 1));
}
UNWINDLE_WEAK char* strncat(char* to, const char* from, size_t limit) {
  size_t size = strnlen(from, limit);
  static_cast<char*>(memcpy(to + strlen(to), from, size))[size] = 0;
  return to;
}

UNWINDLE_WEAK void* malloc(size_t size) { return allocate({HeapFamily::Malloc, size}); }
UNWINDLE_WEAK void* calloc(size_t count, size_t size) { return allocateZeroed(count, size); }
UNWINDLE_WEAK void free(void* block) { deallocate(block, {HeapFamily::Malloc}); }

UNWINDLE_WEAK void abort() { endPath(Ending::Abort); }
UNWINDLE_WEAK void exit(int status) { exitPath(status); }
UNWINDLE_WEAK void _Exit(int status) { endPath(Ending::Exit, status & 0xff); }
UNWINDLE_WEAK void _exit(int status) { _Exit(status); }

UNWINDLE_WEAK int atexit(void (*handler)()) {
  atExit([](void* plain) { reinterpret_cast<void (*)()>(plain)(); },
         reinterpret_cast<void*>(handler), false);
  return 0;
}

int atProgramExit(void (*handler)(void*), void* argument, void* module) asm("__cxa_atexit");
int atProgramExit(void (*handler)(void*), void* argument, void* /*module*/) {
  atExit(handler, argument, false);
  return 0;
}

int atThreadExit(void (*handler)(void*), void* argument, void* module) asm("__cxa_thread_atexit");
int atThreadExit(void (*handler)(void*), void* argument, void* /*module*/) {
  atExit(handler, argument, true);
  return 0;
}

// There is one thread, and the first byte of a guard says that its variable is initialised.
int acquireGuard(const char* guard) asm("__cxa_guard_acquire");
int acquireGuard(const char* guard) { return *guard == 0 ? 1 : 0; }
void releaseGuard(char* guard) asm("__cxa_guard_release");
void releaseGuard(char* guard) { *guard = 1; }
void abortGuard(char* guard) asm("__cxa_guard_abort");
void abortGuard(char* /*guard*/) {}

// `obtainBlock` ends the path before it would come to this.
void lackMemory() asm("_ZSt17__throw_bad_allocv");
void lackMemory() { endPath(Ending::Timeout); }

} // extern "C"
