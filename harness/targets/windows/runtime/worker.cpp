// Runs the paths of the plan, from the one at which the last process stopped. The files are in the
// working folder. A path that crashes or hangs ends the process, and the harness starts another.

#include "harness/targets/runtime/receipt.h"
#include "harness/targets/windows/runtime/system.h"

#include <stdio.h>

extern "C" int realMain(int, char**) asm("__real_main");
extern "C" const uint64_t unwindleStamp;

namespace unwindle::runtime {

using core::Ending;

namespace {

constexpr DWORD readAccess = 0x80000000;
constexpr DWORD writeAccess = 0x40000000;
constexpr DWORD appendAccess = 4;
constexpr DWORD shareAll = 7;
constexpr DWORD openAlways = 4;
constexpr DWORD openExisting = 3;
constexpr DWORD readOnlyPages = 2;
constexpr DWORD writablePages = 4;
constexpr DWORD readView = 4;
constexpr DWORD writeView = 2;
constexpr DWORD commitAndReserve = 0x3000;
constexpr DWORD suspendAccess = 2;
constexpr DWORD forEver = ~DWORD{0};
constexpr int binaryMode = 0x8000;
constexpr int abortSignal = 22;

// A crash is reported with the signal that Linux would send.
constexpr uint64_t sigtrap = 5;
constexpr uint64_t sigfpe = 8;
constexpr uint64_t sigsegv = 11;

constexpr DWORD tickMilliseconds = 250;
constexpr unsigned clockTickLimit = 80;
// In the processor's units of 100 ns.
constexpr uint64_t openTimeLimit = 5'000'000;
constexpr uint64_t closedTimeLimit = 30'000'000;
constexpr uintptr_t nullPageSize = 0x10000;

/// Like `State`, it lies outside the data that is restored.
struct Worker {
  HANDLE traces;
  HANDLE output;
  void* context;
  DWORD pathThread;
  bool hasRaisedHardwareCode;
};
Worker* worker;

[[noreturn]] void leaveProcess() {
  bool isDone = state->shared->run == state->plan->runs.count;
  if (isDone)
    flushTrace();
  terminateProcess(currentProcess(),
                   isDone && !state->shared->hasFailed ? plan::finishedStatus : EXIT_FAILURE);
  __builtin_unreachable();
}

[[noreturn]] void die(Ending ending, uint64_t detail) {
  if (state->shared->isRunning)
    recordEnd(ending, detail);
  leaveProcess();
}

HANDLE open(const char* name, DWORD access) {
  return createFile(name, access, shareAll, nullptr, openAlways, 0, nullptr);
}

template <size_t Count> uint64_t hashFiles(const char* const (&names)[Count]) {
  uint64_t hash = 0;
  for (const char* name : names) {
    HANDLE file = createFile(name, readAccess, shareAll, nullptr, openExisting, 0, nullptr);
    char* chunk = reinterpret_cast<char*>(state->outputChunk);
    for (DWORD size = 0;
         readFile(file, chunk, sizeof state->outputChunk, &size, nullptr) != 0 && size != 0;)
      hash = plan::hashContents(chunk, size, hash);
    closeHandle(file);
  }
  return hash;
}

void writeReceipt() {
  plan::Receipt receipt{unwindleStamp, state->plan->stamp, hashFiles(plan::sourceFiles),
                        hashFiles(plan::noteFiles), hashFiles(plan::programFiles)};
  state->shared->hasReceipt = writeTraces(&receipt, sizeof receipt);
}

// A handler of the case must not hide a crash.
long onFirstChance(EXCEPTION_POINTERS* pointers) {
  const EXCEPTION_RECORD& record = *pointers->ExceptionRecord;
  if (worker->hasRaisedHardwareCode)
    return EXCEPTION_CONTINUE_SEARCH;
  switch (record.ExceptionCode) {
  case STATUS_ACCESS_VIOLATION:
    if (state->plan->expectsFaults && record.ExceptionInformation[1] < nullPageSize)
      break;
    [[fallthrough]];
  case STATUS_STACK_OVERFLOW: die(Ending::Crash, sigsegv);
  case STATUS_BREAKPOINT: die(Ending::Crash, sigtrap);
  case STATUS_INTEGER_DIVIDE_BY_ZERO:
  case STATUS_INTEGER_OVERFLOW: die(Ending::Crash, sigfpe);
  case STATUS_ILLEGAL_INSTRUCTION:
    if (!state->plan->isMicrosoft)
      endPath(Ending::Trap);
    break;
  default: break;
  }
  return EXCEPTION_CONTINUE_SEARCH;
}

uint64_t processorTime() {
  uint64_t times[4] = {};
  processTimes(currentProcess(), &times[0], &times[1], &times[2], &times[3]);
  return times[2] + times[3];
}

DWORD watchTime(void* /*argument*/) {
  const volatile Shared& shared = *state->shared;
  uint32_t watched = plan::absent;
  uint64_t since = 0;
  for (unsigned ticks = 0;; ++ticks) {
    sleepFor(tickMilliseconds);
    if (shared.run != watched || !shared.isRunning) {
      watched = shared.run;
      since = processorTime();
      ticks = 0;
    } else if (ticks >= clockTickLimit ||
               processorTime() - since >
                   (currentEntry().isMain ? closedTimeLimit : openTimeLimit)) {
      suspendThread(openThread(suspendAccess, FALSE, worker->pathThread));
      die(Ending::Timeout, 0);
    }
  }
}

// While this event exists, Wine does not try to boot its prefix for each new process. One
// that started beside the first is waiting for it to be set.
void markPrefixAsBooted() {
  static constexpr char16_t name[] = u"\\KernelObjects\\__wineboot_event";
  constexpr uintptr_t permanentOrExisting = 0x90;
  constexpr DWORD allAccess = 0x1f0003;
  struct {
    uint16_t size = sizeof name - sizeof name[0];
    uint16_t capacity = sizeof name;
    const char16_t* text = name;
  } counted;
  const uintptr_t attributes[6] = {sizeof attributes, 0, reinterpret_cast<uintptr_t>(&counted),
                                   permanentOrExisting};
  HANDLE event = nullptr;
  createEvent(&event, allAccess, attributes, 0, true);
  setEvent(event);
}

// Both streams go to one file, with no buffer and no carriage returns.
void prepareOutput() {
  duplicate(1, 2);
  for (int descriptor = 1; descriptor <= 2; ++descriptor) {
    setMode(descriptor, binaryMode);
    setvbuf(__acrt_iob_func(descriptor), nullptr, _IONBF, 0);
  }
  worker->output = open("output", readAccess);
  state->shared->outputRead = state->shared->outputBeforePath = 0;
}

void startPath() {
  worker->pathThread = currentThreadId();
  worker->hasRaisedHardwareCode = false;
  setSignal(abortSignal, [](int) { endPath(Ending::Abort); });
  resetArena();
  while (!beginPath()) {
    recordEnd(Ending::Timeout);
    if (state->shared->run == state->plan->runs.count)
      leaveProcess();
  }
}

void runPath() {
  int status = 0;
  if (currentEntry().isMain) {
    char name[] = "program";
    char* arguments[] = {name, nullptr};
    watchGlobals();
    status = realMain(1, arguments);
  } else {
    runEntry(currentEntry());
  }
  recordLeakReport();
  exitPath(status);
}

DWORD runNextPath(void* /*argument*/) {
  startPath();
  unwindleCallAbandonable(runPath, &worker->context);
  return 0;
}

} // namespace

void* freshMemory(size_t size) {
  return virtualAlloc(nullptr, size, commitAndReserve, writablePages);
}

void setUp() {
  markPrefixAsBooted();
  state = static_cast<State*>(freshMemory(sizeof(State)));
  worker = static_cast<Worker*>(freshMemory(sizeof(Worker)));
  state->plan = static_cast<plan::Header*>(
      mapView(createMapping(open("plan", readAccess), nullptr, readOnlyPages, 0, 0, nullptr),
              readView, 0, 0, 0));
  state->shared = static_cast<Shared*>(
      mapView(createMapping(open("progress", readAccess | writeAccess), nullptr, writablePages, 0,
                            sizeof(Shared), nullptr),
              writeView, 0, 0, 0));
  if (!state->plan || !state->shared)
    terminateProcess(currentProcess(), EXIT_FAILURE);
  state->callCounts =
      static_cast<uint32_t*>(freshMemory((state->plan->keyHashes.count + 1) * sizeof(uint32_t)));
  worker->traces = open("traces", appendAccess);
  if (state->plan->stamp != 0 && !state->shared->hasReceipt)
    writeReceipt();
  prepareOutput();
  // Wine itself ends a process whose stack it cannot follow.
  if (state->shared->isRunning)
    recordEnd(Ending::Crash, sigsegv);
  if (state->shared->run == state->plan->runs.count)
    leaveProcess();
  addVectoredHandler(1, onFirstChance);
  constexpr size_t watchStackSize = 1 << 16;
  constexpr DWORD sizeIsReserve = 0x10000;
  createThread(nullptr, watchStackSize, watchTime, nullptr, sizeIsReserve, nullptr);
  startPath();
}

void runPaths() {
  saveData();
  unwindleCallAbandonable(runPath, &worker->context);
  for (;;) {
    restoreData();
    if (!state->plan->isolatesPaths) {
      runNextPath(nullptr);
      continue;
    }
    // All that the libraries know of exceptions belongs to a thread.
    HANDLE thread = createThread(nullptr, 0, runNextPath, nullptr, 0, nullptr);
    if (!thread)
      leaveProcess();
    waitFor(thread, forEver);
    closeHandle(thread);
  }
}

void noteRaised(uint32_t code) { worker->hasRaisedHardwareCode |= code >> 28 != 0xe; }

bool isTrap(const EXCEPTION_RECORD& record) {
  return record.ExceptionCode == STATUS_ILLEGAL_INSTRUCTION && isInImage(record.ExceptionAddress);
}

int64_t readOutput(void* into, size_t size, int64_t /*offset*/) {
  DWORD done = 0;
  readFile(worker->output, into, size, &done, nullptr);
  return done;
}

bool writeTraces(const void* bytes, size_t size) {
  DWORD done = 0;
  return writeFile(worker->traces, bytes, size, &done, nullptr) != 0 && done == size;
}

void endPath(Ending ending, uint64_t detail) {
  recordEnd(ending, detail);
  if (state->mustExit || state->plan->needsFreshProcess ||
      state->shared->run == state->plan->runs.count)
    leaveProcess();
  leaveHandlers();
  unwindleAbandon(worker->context);
}

} // namespace unwindle::runtime
