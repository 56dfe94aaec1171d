// What a case gets from us in place of the C and C++ libraries' own.

#include "harness/targets/linux/runtime/library.h"

#include "harness/targets/runtime/exit_handlers.h"
#include "harness/targets/runtime/state.h"

#include <cstdio>
#include <cstdlib>

// Its other names may be the case's, and are then not linked.
extern "C" void* allocateAligned(size_t alignment, size_t size) asm("__libc_memalign");
extern "C" void realFree(void* block) asm("__real_free");

namespace unwindle::runtime {

void* obtainBlock(size_t size, size_t alignment) { return allocateAligned(alignment, size); }

void freeBlock(void* block) { realFree(block); }

namespace {

using Function = ExitHandlers::Function;

ExitHandlers exitHandlers;
// The case's last variable is then not at the end of a mapping.
__attribute__((used)) char padding[core::pointeeLimit];

/// A path that has its process to itself uses the library's own list.
bool keeps(Function handler, void* argument, bool isOfThread) {
  if (!state || state->mustExit)
    return false;
  exitHandlers.add(obtainBlock(sizeof(ExitHandlers::Handler), 16), handler, argument, isOfThread);
  return true;
}

} // namespace

UNWINDLE_WRAP(int, AtExit, "__cxa_atexit", (Function handler, void* argument, void* module)) {
  return keeps(handler, argument, /*isOfThread=*/false) ? 0 : realAtExit(handler, argument, module);
}

UNWINDLE_WRAP(int, AtThreadExit, "__cxa_thread_atexit",
              (Function handler, void* argument, void* module)) {
  return keeps(handler, argument, /*isOfThread=*/true)
             ? 0
             : realAtThreadExit(handler, argument, module);
}

// [except.terminate] holds for whatever leaves a handler, but glibc lets it out to our callers.
UNWINDLE_WRAP(void, Exit, "exit", (int status)) {
  if (state && !state->mustExit) {
    exitHandlers.runAllBehindWall();
    endPath(core::Ending::Exit, status & 0xff);
  }
  [&]() noexcept { realExit(status); }();
}

void runExitHandlers() { exitHandlers.runAll(); }

// Output stays unbuffered, and the text of a failed assertion differs between compilers.
UNWINDLE_WRAP(int, Setvbuf, "setvbuf", (FILE*, char*, int, size_t)) { return 0; }
UNWINDLE_WRAP(void, Setbuf, "setbuf", (FILE*, char*)) {}
UNWINDLE_WRAP(void, AssertFail, "__assert_fail", ()) { std::abort(); }

} // namespace unwindle::runtime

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
