// What a case gets from us in place of the C library's own, so that ending a program ends only its
// path, and that both targets format numbers as the standard says.

#include "harness/targets/runtime/exit_handlers.h"
#include "harness/targets/windows/runtime/system.h"

#include <stdarg.h>
#include <stdio.h>

namespace unwindle::runtime {

#ifdef _MSC_VER
extern "C" {
int commonPrint(uint64_t options, FILE* stream, const char* format, void* locale,
                va_list values) asm("__stdio_common_vfprintf");
int commonFormat(uint64_t options, char* buffer, size_t size, const char* format, void* locale,
                 va_list values) asm("__stdio_common_vsprintf");
}

namespace {

constexpr uint64_t standardTruncationAndRounding = 0x22;

int print(FILE* stream, const char* format, va_list values) {
  return commonPrint(standardTruncationAndRounding, stream, format, nullptr, values);
}
int formatInto(char* buffer, size_t size, const char* format, va_list values) {
  return commonFormat(standardTruncationAndRounding, buffer, size, format, nullptr, values);
}

} // namespace
#else
extern "C" {
int print(FILE* stream, const char* format, va_list values) asm("__mingw_vfprintf");
int formatInto(char* buffer, size_t size, const char* format,
               va_list values) asm("__mingw_vsnprintf");
}
#endif

namespace {

using Function = ExitHandlers::Function;

ExitHandlers exitHandlers;

int push(Function function, void* argument, bool isOfThread) {
  exitHandlers.add(malloc(sizeof(ExitHandlers::Handler)), function, argument, isOfThread);
  return 0;
}

} // namespace

void exitPath(int status) {
  exitHandlers.runAllBehindWall();
  endPath(core::Ending::Exit, status & 0xff);
}

UNWINDLE_WRAP(int, AtExit, "atexit", (Function function)) {
  return push(function, nullptr, /*isOfThread=*/false);
}
UNWINDLE_WRAP(int, AtExitWith, "__cxa_atexit", (Function function, void* argument)) {
  return push(function, argument, /*isOfThread=*/false);
}
UNWINDLE_WRAP(int, AtThreadExit, "__tlregdtor", (Function function)) {
  return push(function, nullptr, /*isOfThread=*/true);
}
UNWINDLE_WRAP(int, AtThreadExitWith, "__cxa_thread_atexit", (Function function, void* argument)) {
  return push(function, argument, /*isOfThread=*/true);
}

UNWINDLE_WRAP(void, Exit, "exit", (int status)) { exitPath(status); }
UNWINDLE_WRAP(void, Halt, "_exit", (int status)) { endPath(core::Ending::Exit, status & 0xff); }
UNWINDLE_WRAP(void, HaltAsInC, "_Exit", (int status)) { wrappedHalt(status); }
UNWINDLE_WRAP(void, Abort, "abort", ()) { endPath(core::Ending::Abort); }
UNWINDLE_WRAP(void, Assert, "_assert", ()) { wrappedAbort(); }
UNWINDLE_WRAP(void, AssertWide, "_wassert", ()) { wrappedAbort(); }

extern "C" void* unwindlePlace(size_t /*size*/, void* place) { return place; }

// Output stays unbuffered.
UNWINDLE_WRAP(int, Setvbuf, "setvbuf", (FILE*, char*, int, size_t)) { return 0; }
UNWINDLE_WRAP(void, Setbuf, "setbuf", (FILE*, char*)) {}

#define UNWINDLE_WITH_VALUES(call)                                                                 \
  va_list values;                                                                                  \
  va_start(values, format);                                                                        \
  int count = (call);                                                                              \
  va_end(values);                                                                                  \
  return count

UNWINDLE_WRAP(int, Printf, "printf", (const char* format, ...)) {
  UNWINDLE_WITH_VALUES(print(stdout, format, values));
}
UNWINDLE_WRAP(int, Fprintf, "fprintf", (FILE * stream, const char* format, ...)) {
  UNWINDLE_WITH_VALUES(print(stream, format, values));
}
UNWINDLE_WRAP(int, Sprintf, "sprintf", (char* buffer, const char* format, ...)) {
  UNWINDLE_WITH_VALUES(formatInto(buffer, __INT_MAX__, format, values));
}
UNWINDLE_WRAP(int, Snprintf, "snprintf", (char* buffer, size_t size, const char* format, ...)) {
  UNWINDLE_WITH_VALUES(formatInto(buffer, size, format, values));
}

} // namespace unwindle::runtime
