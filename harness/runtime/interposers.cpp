// Watches the cleanups that make no event: ending a catch, and freeing an exception, a guard or
// storage. The linker sends the case's calls here, as harness/linux/build.cpp tells it to.

#include "harness/runtime/state.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>

namespace unwindle::runtime {

using core::Residue;

extern "C" [[noreturn]] void throwBadAlloc() asm("_ZSt17__throw_bad_allocv");

namespace {

/// Itanium ABI 2.2.2
struct ExceptionGlobals {
  void* caught;
  unsigned uncaught;
};

/// The count is reported at once, since the path may never reach its end.
void raiseAlarm(Residue part) {
  ++residue(part);
  recordResidue();
}

bool takeUnthrown(void* object) {
  uint64_t& count = residue(Residue::UnthrownExceptions);
  for (size_t index = count; index-- != 0;)
    if (state->unthrown[index] == object) {
      state->unthrown[index] = state->unthrown[--count];
      return true;
    }
  return false;
}

void* allocate(size_t size, std::align_val_t alignment = std::align_val_t{16}) {
  void* block = nullptr;
  size_t boundary = static_cast<size_t>(alignment) < 16 ? 16 : static_cast<size_t>(alignment);
  if (posix_memalign(&block, boundary, size == 0 ? 1 : size) != 0)
    throwBadAlloc();
  if (state && state->tracksHeap && state->allocationCount < State::allocationLimit) {
    state->allocations[state->allocationCount++] = {block, false};
    ++residue(Residue::Allocations);
  }
  return block;
}

// A block is kept until its path is over, so that freeing it twice can be seen and does no harm.
void release(void* block) {
  for (size_t index = state ? state->allocationCount : 0; index-- != 0;) {
    Allocation& allocation = state->allocations[index];
    if (allocation.block != block)
      continue;
    if (allocation.isFreed)
      return raiseAlarm(Residue::BadFrees);
    allocation.isFreed = true;
    --residue(Residue::Allocations);
    return;
  }
  if (!state || !isInImage(block))
    std::free(block);
}

} // namespace

extern "C" ExceptionGlobals* exceptionGlobals() asm("__cxa_get_globals");

void resetLibraryState() {
  for (const Allocation& allocation : std::span(state->allocations, state->allocationCount))
    std::free(allocation.block);
  state->allocationCount = 0;
  std::memset(state->residue, 0, sizeof state->residue);
  exceptionGlobals()->caught = nullptr;
  exceptionGlobals()->uncaught = 0;
}

// Declares the library's function as `realNAME`, and begins the definition of ours.
#define UNWINDLE_WRAP(Result, name, symbol, parameters)                                            \
  extern "C" Result real##name parameters asm("__real_" symbol) __attribute__((weak));             \
  extern "C" Result wrapped##name parameters asm("__wrap_" symbol);                                \
  Result wrapped##name parameters

UNWINDLE_WRAP(void*, AllocateException, "__cxa_allocate_exception", (size_t size)) {
  void* object = realAllocateException(size);
  state->unthrown[residue(Residue::UnthrownExceptions)++ % State::unthrownLimit] = object;
  return object;
}

UNWINDLE_WRAP(void, FreeException, "__cxa_free_exception", (void* object)) {
  if (takeUnthrown(object))
    realFreeException(object);
  else
    raiseAlarm(Residue::BadExceptionFrees);
}

UNWINDLE_WRAP(void, Throw, "__cxa_throw", (void* object, void* type, void* destructor)) {
  takeUnthrown(object);
  realThrow(object, type, destructor);
}

UNWINDLE_WRAP(void*, Adopt, "__cxa_init_primary_exception",
              (void* object, void* type, void* destructor)) {
  takeUnthrown(object);
  return realAdopt(object, type, destructor);
}

UNWINDLE_WRAP(void*, BeginCatch, "__cxa_begin_catch", (void* exception)) {
  ++residue(Residue::OpenHandlers);
  return state->lastCaught = realBeginCatch(exception);
}

UNWINDLE_WRAP(void, EndCatch, "__cxa_end_catch", ()) {
  --residue(Residue::OpenHandlers);
  realEndCatch();
}

UNWINDLE_WRAP(int, AcquireGuard, "__cxa_guard_acquire", (void* guard)) {
  int acquired = realAcquireGuard(guard);
  residue(Residue::HeldGuards) += acquired != 0 ? 1 : 0;
  return acquired;
}

UNWINDLE_WRAP(void, ReleaseGuard, "__cxa_guard_release", (void* guard)) {
  --residue(Residue::HeldGuards);
  realReleaseGuard(guard);
}

UNWINDLE_WRAP(void, AbortGuard, "__cxa_guard_abort", (void* guard)) {
  --residue(Residue::HeldGuards);
  realAbortGuard(guard);
}

UNWINDLE_WRAP(int, AtExit, "__cxa_atexit", (void* handler, void* argument, void* module)) {
  if (state)
    state->mustExit = true;
  return realAtExit(handler, argument, module);
}

// Output stays unbuffered, and the text of a failed assertion differs between compilers.
UNWINDLE_WRAP(int, Setvbuf, "setvbuf", (FILE*, char*, int, size_t)) { return 0; }
UNWINDLE_WRAP(void, Setbuf, "setbuf", (FILE*, char*)) {}
UNWINDLE_WRAP(void, AssertFail, "__assert_fail", ()) { std::abort(); }

} // namespace unwindle::runtime

// The library's other forms call these. They are weak, so that a case may replace them.
using unwindle::runtime::allocate;
using unwindle::runtime::release;

__attribute__((weak)) void* operator new(size_t size) { return allocate(size); }
__attribute__((weak)) void* operator new(size_t size, std::align_val_t alignment) {
  return allocate(size, alignment);
}
__attribute__((weak)) void operator delete(void* block) noexcept { release(block); }
__attribute__((weak)) void operator delete(void* block, std::align_val_t /*alignment*/) noexcept {
  release(block);
}

// A case may declare the placement forms itself, and GCC then calls them.
extern "C" {
__attribute__((weak)) void* placeObject(size_t size, void* place) asm("_ZnwmPv");
__attribute__((weak)) void* placeArray(size_t size, void* place) asm("_ZnamPv");
__attribute__((weak)) void leaveObject(void* object, void* place) asm("_ZdlPvS_");
__attribute__((weak)) void leaveArray(void* array, void* place) asm("_ZdaPvS_");
void* placeObject(size_t /*size*/, void* place) { return place; }
void* placeArray(size_t /*size*/, void* place) { return place; }
void leaveObject(void* /*object*/, void* /*place*/) {}
void leaveArray(void* /*array*/, void* /*place*/) {}
}
