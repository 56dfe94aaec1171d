// Runs one path at a time, in memory that the module lays out for itself.

#include "harness/targets/runtime/exit_handlers.h"
#include "harness/targets/wasm/runtime/system.h"

#include <cstring>

extern "C" {
extern char dataStart[] asm("__global_base");
extern char dataEnd[] asm("__data_end");
extern char heapStart[] asm("__heap_base");
void callConstructors() asm("__wasm_call_ctors");
int plainMain() asm("__main_void") __attribute__((weak));
int mainWithArguments(int, char**) asm("__main_argc_argv") __attribute__((weak));
}

namespace unwindle::runtime {

using core::Ending;

namespace {

constexpr size_t pageSize = 1 << 16;
constexpr size_t memoryLimit = size_t{1} << 30;

/// Like `State`, it lies outside the data that is restored.
struct Worker {
  State state;
  Shared shared;
  size_t used;
  size_t usedBeforePaths;
  void* initialData;
  size_t outputSize;
  char output[2 << 20];
  /// The host reads this size, and the bytes after it.
  uint32_t traceSize;
  char trace[16 << 20];
};

Worker& worker() { return *reinterpret_cast<Worker*>(heapStart); }

ExitHandlers exitHandlers;

bool growTo(size_t end) {
  size_t pages = __builtin_wasm_memory_size(0);
  return end <= pages * pageSize ||
         __builtin_wasm_memory_grow(0, (end / pageSize) + 1 - pages) != SIZE_MAX;
}

// [except.terminate] holds for whatever leaves it.
void runEverything() noexcept {
  callConstructors();
  int status = 0;
  if (char* arguments[] = {const_cast<char*>(""), nullptr}; currentEntry().isMain) {
    watchGlobals();
    status = plainMain ? plainMain() : mainWithArguments(1, arguments);
  } else {
    runEntry(currentEntry());
  }
  recordLeakReport();
  exitPath(status);
}

} // namespace

// Nothing is freed until the path is over.
void* obtainBlock(size_t size, size_t alignment) {
  size_t start = __builtin_align_up(worker().used, alignment);
  if (size > memoryLimit - start || !growTo(start + size))
    endPath(Ending::Timeout);
  worker().used = start + size;
  return __builtin_bit_cast(void*, start);
}

void freeBlock(void* /*block*/) {}

bool isInImage(const void* address) { return address >= dataStart && address < dataEnd; }

void writeOutput(const void* bytes, size_t size) {
  size_t room = sizeof worker().output - worker().outputSize;
  size = size < room ? size : room;
  std::memcpy(worker().output + worker().outputSize, bytes, size);
  worker().outputSize += size;
}

int64_t readOutput(void* into, size_t size, int64_t offset) {
  auto start = static_cast<size_t>(offset - state->shared->outputBeforePath);
  size_t left = worker().outputSize - start;
  size = size < left ? size : left;
  std::memcpy(into, worker().output + start, size);
  return size;
}

bool writeTraces(const void* bytes, size_t size) {
  if (size > sizeof worker().trace - worker().traceSize)
    return false;
  std::memcpy(worker().trace + worker().traceSize, bytes, size);
  worker().traceSize += size;
  return true;
}

// No handler can take a trap.
void endPath(Ending ending, uint64_t detail) {
  recordEnd(ending, detail);
  __builtin_trap();
}

void atExit(void (*handler)(void*), void* argument, bool isOfThread) {
  using Handler = ExitHandlers::Handler;
  exitHandlers.add(obtainBlock(sizeof(Handler), alignof(Handler)), handler, argument, isOfThread);
}

void exitPath(int status) {
  exitHandlers.runAllBehindWall();
  endPath(Ending::Exit, status & 0xff);
}

} // namespace unwindle::runtime

using namespace unwindle;
using namespace unwindle::runtime;

extern "C" {

/// Gives the place for the plan.
void* unwindlePrepare(size_t planSize) {
  size_t end = reinterpret_cast<size_t>(heapStart) + sizeof(Worker);
  growTo(end);
  worker().used = end;
  state = &worker().state;
  state->shared = &worker().shared;
  void* plan = obtainBlock(planSize, 16);
  state->plan = static_cast<const plan::Header*>(plan);
  // The plan holds a hash for each callee, so it is larger than their counts.
  state->callCounts = static_cast<uint32_t*>(obtainBlock(planSize, 16));
  worker().initialData =
      std::memcpy(obtainBlock(dataEnd - dataStart, 16), dataStart, dataEnd - dataStart);
  worker().usedBeforePaths = worker().used;
  return plan;
}

void unwindleRunPath(uint32_t run) {
  std::memcpy(dataStart, worker().initialData, dataEnd - dataStart);
  worker().used = worker().usedBeforePaths;
  worker().outputSize = worker().traceSize = 0;
  state->shared->run = run;
  if (!beginPath())
    endPath(Ending::Timeout);
  runEverything();
}

/// Ends the path in this way, unless it has ended. Gives the place of its trace.
void* unwindleFinishPath(uint32_t ending, uint32_t detail) {
  state = &worker().state;
  if (state->shared->isRunning)
    recordEnd(static_cast<Ending>(ending), detail);
  flushTrace();
  return &worker().traceSize;
}

} // extern "C"
