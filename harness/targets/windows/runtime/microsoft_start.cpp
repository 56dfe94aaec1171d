// What Microsoft's static libraries would add to a program: the entry point, static and
// thread-local variables, and the stack cookie.

#include "harness/targets/windows/runtime/system.h"

using namespace unwindle::runtime;

using Initializer = void (*)();

// The linker sorts the parts of a section by name, so these lie around the case's initialisers.
#define UNWINDLE_IN(name) __attribute__((section(name), used))
UNWINDLE_IN(".CRT$XCA") static const Initializer firstInitializer = nullptr;
UNWINDLE_IN(".CRT$XCZ") static const Initializer lastInitializer = nullptr;
UNWINDLE_IN(".CRT$XDA") static const Initializer firstThreadInitializer = nullptr;
UNWINDLE_IN(".CRT$XDZ") static const Initializer lastThreadInitializer = nullptr;
UNWINDLE_IN(".tls") static char threadDataStart = 0;
UNWINDLE_IN(".tls$ZZZ") static char threadDataEnd = 0;

static void runBetween(const Initializer* first, const Initializer* last) {
  // The optimiser takes these for the ends of two separate objects.
  asm("" : "+r"(first));
  for (; first != last; ++first)
    if (*first)
      (*first)();
}

struct ThreadDirectory {
  const void* start;
  const void* end;
  const void* index;
  const void* callbacks;
  uint64_t zeroFillAndFlags;
};

// A guard is 0 at first, then `starting`, and at last below every thread's epoch.
constexpr int starting = -1;
constexpr int started = -__INT_MAX__ - 1;

extern "C" {
int floatingPointIsUsed asm("_fltused");
uintptr_t stackCookie asm("__security_cookie") = 0x2b992ddfa232;
DWORD threadIndex asm("_tls_index");
extern const ThreadDirectory threadDirectory asm("_tls_used");
const ThreadDirectory threadDirectory{&threadDataStart, &threadDataEnd, &threadIndex, nullptr, 0};
thread_local int guardEpoch asm("_Init_thread_epoch") = started + 1;
thread_local bool threadHasStarted asm("__tls_guard");
void* typeInfoTable[1] asm("??_7type_info@@6B@");

void acquireGuard(int* guard) asm("_Init_thread_header");
void releaseGuard(int* guard) asm("_Init_thread_footer");
void abortGuard(int* guard) asm("_Init_thread_abort");
void startThreadLocals() asm("__dyn_tls_on_demand_init");
void startThreadLocalsEagerly() asm("__dyn_tls_init");

void acquireGuard(int* guard) {
  // The real one would wait for ever.
  if (*guard == starting)
    raiseAlarm(unwindle::core::LeakReport::HeldGuards);
  if (*guard == 0) {
    *guard = starting;
    ++leakReport(unwindle::core::LeakReport::HeldGuards);
  }
}

void releaseGuard(int* guard) {
  *guard = started;
  --leakReport(unwindle::core::LeakReport::HeldGuards);
}

void abortGuard(int* guard) {
  *guard = 0;
  --leakReport(unwindle::core::LeakReport::HeldGuards);
}

void startThreadLocals() {
  threadHasStarted = true;
  runBetween(&firstThreadInitializer, &lastThreadInitializer);
}

// Objects ask for this name. Their variables start on demand.
void startThreadLocalsEagerly() {}

void unwindleStart() {
  setUp();
  runBetween(&firstInitializer, &lastInitializer);
  runPaths();
}
}

// It keeps every register.
asm(".text\n"
    ".globl __security_check_cookie\n"
    "__security_check_cookie:\n"
    "cmpq __security_cookie(%rip), %rcx\n"
    "jne 1f\n"
    "ret\n"
    "1: int3");
