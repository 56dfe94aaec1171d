// The Itanium C++ ABI: throwing for the environment, and watching the cleanups that make no event.
// Those are ending a catch, and freeing an exception or a guard.

#include "harness/targets/runtime/state.h"

#include <cstdlib>

namespace unwindle::runtime {

using core::LeakReport;

/// Itanium ABI 2.2.2
struct ExceptionGlobals {
  void* caught;
  unsigned uncaught;
};

/// Itanium ABI 2.9.4
struct TypeInfo {
  void* table;
  const char* name;
};

extern "C" {
ExceptionGlobals* exceptionGlobals() asm("__cxa_get_globals");
const TypeInfo* currentExceptionType() asm("__cxa_current_exception_type");
[[noreturn]] void libraryThrowBadAlloc() asm("_ZSt17__throw_bad_allocv");
}

namespace {

// One exception leaves a frame once. A few more allow for cleanups that the unwinder runs apart.
constexpr uint32_t resumeLimit = 1000;

bool takeUnthrown(void* object) {
  uint64_t& count = leakReport(LeakReport::UnthrownExceptions);
  for (size_t index = count; index-- != 0;)
    if (state->unthrown[index] == object) {
      state->unthrown[index] = state->unthrown[--count];
      return true;
    }
  return false;
}

bool takeAdopted(void* object) {
  for (void*& adopted : state->adopted)
    if (adopted == object) {
      adopted = nullptr;
      return true;
    }
  return false;
}

#ifdef _WIN32
// Here only the case's own calls are watched, so libstdc++ is asked for an `exception_ptr`.
extern "C" void pointToCurrent(void** pointer) asm("_ZSt17current_exceptionv");
extern "C" void
releasePointer(void** pointer) asm("_ZNSt15__exception_ptr13exception_ptr10_M_releaseEv");

void* caughtObject() {
  void* pointer = nullptr;
  pointToCurrent(&pointer);
  void* object = pointer;
  releasePointer(&pointer);
  return object;
}
#else
void* caughtObject() { return state->lastCaught; }
#endif

} // namespace

UNWINDLE_WRAP(void*, AllocateException, "__cxa_allocate_exception", (size_t size)) {
  void* object = realAllocateException(size);
  takeAdopted(object);
  state->unthrown[leakReport(LeakReport::UnthrownExceptions)++ % State::unthrownLimit] = object;
  return object;
}

UNWINDLE_WRAP(void, FreeException, "__cxa_free_exception", (void* object)) {
  if (takeUnthrown(object) || takeAdopted(object))
    realFreeException(object);
  else
    raiseAlarm(LeakReport::BadExceptionFrees);
}

UNWINDLE_WRAP(void, Throw, "__cxa_throw", (void* object, void* type, void* destructor)) {
  takeUnthrown(object);
  state->lastResume = nullptr;
  realThrow(object, type, destructor);
}

// `make_exception_ptr` copies the object after this, and frees it if the copy throws.
UNWINDLE_WRAP(void*, Adopt, "__cxa_init_primary_exception",
              (void* object, void* type, void* destructor)) {
  takeUnthrown(object);
  state->adopted[state->adoptions++ % State::adoptedLimit] = object;
  return realAdopt(object, type, destructor);
}

UNWINDLE_WRAP(void*, BeginCatch, "__cxa_begin_catch", (void* exception)) {
  ++leakReport(LeakReport::OpenHandlers);
  state->lastResume = nullptr;
  return state->lastCaught = realBeginCatch(exception);
}

UNWINDLE_WRAP(void, EndCatch, "__cxa_end_catch", ()) {
  --leakReport(LeakReport::OpenHandlers);
  realEndCatch();
}

UNWINDLE_WRAP(int, AcquireGuard, "__cxa_guard_acquire", (void* guard)) {
  int acquired = realAcquireGuard(guard);
  leakReport(LeakReport::HeldGuards) += acquired != 0 ? 1 : 0;
  return acquired;
}

UNWINDLE_WRAP(void, ReleaseGuard, "__cxa_guard_release", (void* guard)) {
  --leakReport(LeakReport::HeldGuards);
  realReleaseGuard(guard);
}

UNWINDLE_WRAP(void, AbortGuard, "__cxa_guard_abort", (void* guard)) {
  --leakReport(LeakReport::HeldGuards);
  realAbortGuard(guard);
}

// If code passes over a handler that its tables promised, the unwinder comes back to it for ever.
UNWINDLE_WRAP(void, Resume, "_Unwind_Resume", (void* exception)) {
  void* frame = __builtin_frame_address(0);
  state->repeatedResumes = state->lastResume == frame ? state->repeatedResumes + 1 : 0;
  state->lastResume = frame;
  if (state->repeatedResumes == resumeLimit)
    endPath(core::Ending::Circling);
  realResume(exception);
}

void resetExceptions() { *exceptionGlobals() = {}; }

void throwBadAlloc() { libraryThrowBadAlloc(); }

void* allocateException(size_t size) { return wrappedAllocateException(size); }

void throwException(void* object, void* type) {
  wrappedThrow(object, type, nullptr);
  std::abort();
}

void raiseStructured(uint32_t /*code*/) { std::abort(); }

void callCatching(void (*call)(void*), void* argument) {
  try {
    call(argument);
  } catch (...) {
    recordEscape(core::hashText(currentExceptionType()->name), caughtObject());
  }
}

} // namespace unwindle::runtime
