// Runs the paths of the plan. They share a worker process, since a fork costs as much as a hundred
// of them. A path that kills the worker costs only itself: the supervisor starts another. A case
// may have globals named `write` or `signal`, so POSIX is reached through system calls and
// reserved names.

#include "harness/targets/linux/runtime/library.h"
#include "harness/targets/runtime/state.h"

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <link.h>
#include <span>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

extern "C" {
extern char dataStart[] asm("__data_start");
extern char dataEnd[] asm("_end");
using Constructor = void (*)();
extern const Constructor constructorsStart[] asm("__init_array_start");
extern const Constructor constructorsEnd[] asm("__init_array_end");
void startStreams(void* object) asm("_ZNSt8ios_base4InitC1Ev") __attribute__((weak));
void setUnexpected(void (*)()) asm("_ZSt14set_unexpectedPFvvE") __attribute__((weak));
int realMain(int, char**) asm("__real_main") __attribute__((weak));
int wrappedMain(int count, char** arguments) asm("__wrap_main");
int realSetvbuf(FILE*, char*, int, size_t) asm("__real_setvbuf");
pid_t forkProcess() asm("__fork");
int setAction(int, const struct sigaction*, struct sigaction*) asm("__sigaction");
}

namespace unwindle::runtime {

using core::Ending;

namespace {

constexpr timeval processorTick{0, 250'000};
// For a path that blocks, and so uses no processor time.
constexpr timeval clockTick{10, 0};
constexpr unsigned openTickLimit = 2;
constexpr unsigned closedTickLimit = 12;
constexpr uint64_t noCall = 1 << 20;

/// Memory that each path must find as the first one did.
struct Saved {
  void* place;
  size_t size;
  void* copy;

  void restore() const {
    if (size != 0)
      std::memcpy(place, copy, size);
  }
};

/// Like `State`, it lies outside the data that is restored.
struct Worker {
  static constexpr size_t segmentLimit = 128;
  int traceFile;
  Saved data;
  Saved threadData;
  size_t segmentCount;
  std::span<const char> segments[segmentLimit];
  void* nextPath[5]; ///< The C library's `setjmp` is not linked, if the case calls it.
  unsigned idleTicks[2];
  /// The addresses that the stack would have, but for a limit of this machine.
  uintptr_t lackedStackStart;
  uintptr_t lackedStackEnd;
};
Worker* worker;

/// The C library's `syscall` is not linked, since the case could call it too. Gives -errno.
template <class... Arguments> long systemCall(long number, Arguments... arguments) {
  long words[6] = {(long)arguments...}; // They are numbers, pointers or null.
  register long fourth asm("r10") = words[3];
  register long fifth asm("r8") = words[4];
  register long sixth asm("r9") = words[5];
  asm volatile("syscall"
               : "+a"(number)
               : "D"(words[0]), "S"(words[1]), "d"(words[2]), "r"(fourth), "r"(fifth), "r"(sixth)
               : "rcx", "r11", "memory");
  return number;
}

template <class Object> Object* mapMemory(size_t size, int flags, int file = -1) {
  long address = systemCall(SYS_mmap, nullptr, size, PROT_READ | PROT_WRITE,
                            flags | (file < 0 ? MAP_ANONYMOUS : 0), file, 0L);
  if (address < 0)
    _exit(EXIT_FAILURE);
  return __builtin_bit_cast(Object*, address);
}

void timeOut() {
  state->shared->hasTimedOut = true;
  _exit(EXIT_FAILURE);
}

void onForbiddenCall(int /*signal*/, siginfo_t* details, void* /*context*/) {
  state->shared->forbiddenCall = details->si_syscall;
  _exit(EXIT_FAILURE);
}

void watchSystemCalls() {
  struct sigaction action{};
  action.sa_sigaction = onForbiddenCall;
  action.sa_flags = SA_SIGINFO;
  setAction(SIGSYS, &action, nullptr);
}

/// Any other fault comes again on return, and is then fatal.
void onFault(int /*signal*/, siginfo_t* details, void* /*context*/) {
  auto address = __builtin_bit_cast(uintptr_t, details->si_addr);
  if (worker->lackedStackStart <= address && address < worker->lackedStackEnd)
    timeOut();
}

/// A stack that is smaller than we asked for may overflow in a right program.
void watchShortStack() {
  constexpr size_t handlerStackSize = 1 << 16;
  rlimit stack{};
  if (systemCall(SYS_getrlimit, RLIMIT_STACK, &stack) != 0 ||
      stack.rlim_cur >= core::nativeStackSize)
    return;
  auto top = __builtin_bit_cast(uintptr_t, &stack);
  worker->lackedStackStart = top - core::nativeStackSize;
  // The environment's variables have taken a part of it.
  worker->lackedStackEnd = top - (stack.rlim_cur / 2);
  stack_t own{mapMemory<char>(handlerStackSize, MAP_PRIVATE), 0, handlerStackSize};
  systemCall(SYS_sigaltstack, &own, nullptr);
  struct sigaction action{};
  action.sa_sigaction = onFault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND;
  setAction(SIGSEGV, &action, nullptr);
}

Saved save(void* place, size_t size) {
  return {place, size, std::memcpy(mapMemory<char>(size, MAP_PRIVATE), place, size)};
}

int saveThreadData(dl_phdr_info* program, size_t /*size*/, void* /*data*/) {
  for (const Elf64_Phdr& segment : std::span(program->dlpi_phdr, program->dlpi_phnum))
    if (segment.p_type == PT_TLS && segment.p_memsz != 0)
      worker->threadData = save(program->dlpi_tls_data, segment.p_memsz);
  // The libraries come after the program.
  return 1;
}

int noteSegments(dl_phdr_info* object, size_t /*size*/, void* /*data*/) {
  for (const Elf64_Phdr& segment : std::span(object->dlpi_phdr, object->dlpi_phnum))
    if (segment.p_type == PT_LOAD && worker->segmentCount < Worker::segmentLimit)
      worker->segments[worker->segmentCount++] = {
          __builtin_bit_cast(const char*, object->dlpi_addr + segment.p_vaddr), segment.p_memsz};
  return 0;
}

void onTick(int signal) {
  bool isClock = signal == SIGALRM;
  if (++worker->idleTicks[isClock ? 1 : 0] >=
          (currentEntry().isMain && !isClock ? closedTickLimit : openTickLimit) &&
      state->shared->isRunning)
    timeOut();
}

void startTimer(int timer, int signal, timeval tick) {
  struct sigaction action{};
  action.sa_handler = onTick;
  action.sa_flags = SA_RESTART;
  setAction(signal, &action, nullptr);
  itimerval interval{tick, tick};
  systemCall(SYS_setitimer, timer, &interval, nullptr);
}

void startPath() {
  worker->idleTicks[0] = worker->idleTicks[1] = 0;
  if (!beginPath())
    timeOut();
  state->mustExit |= state->plan->isolatesPaths;
}

void supervise();

/// Each path starts the program and ends it, as the C library would.
[[noreturn]] void runPathsInOneProcess() {
  if (__builtin_setjmp(worker->nextPath) != 0) {
    worker->data.restore();
    worker->threadData.restore();
    if (setUnexpected)
      setUnexpected(std::terminate);
    startPath();
  }
  for (bool isAfterUs = false;
       Constructor constructor : std::span(constructorsStart, constructorsEnd))
    if (isAfterUs)
      constructor();
    else
      isAfterUs = constructor == supervise;
  runEntry(currentEntry());
  recordLeakReport();
  runExitHandlers();
  endPath(Ending::Exit);
}

void recordDeath(int status) {
  if (state->shared->hasTimedOut)
    return recordEnd(Ending::Timeout);
  if (state->shared->forbiddenCall != noCall || (WIFSIGNALED(status) && WTERMSIG(status) == SIGSYS))
    return recordEnd(Ending::ForbiddenCall, state->shared->forbiddenCall);
  if (WIFEXITED(status))
    return recordEnd(Ending::Exit, WEXITSTATUS(status));
  switch (WTERMSIG(status)) {
  case SIGABRT: return recordEnd(Ending::Abort);
  case SIGILL: return recordEnd(Ending::Trap);
  // A kill comes from outside, and says as little about the compiler as a timeout does.
  case SIGKILL:
  case SIGXFSZ:
  case SIGXCPU: return recordEnd(Ending::Timeout);
  default: return recordEnd(Ending::Crash, WTERMSIG(status));
  }
}

void redirectOutput() {
  worker->traceFile = static_cast<int>(systemCall(SYS_dup, STDOUT_FILENO));
  int output = static_cast<int>(systemCall(SYS_memfd_create, "output", 0));
  systemCall(SYS_dup2, output, STDOUT_FILENO);
  systemCall(SYS_dup2, output, STDERR_FILENO);
  realSetvbuf(stdout, nullptr, _IONBF, 0);
}

/// Runs before the case's own constructors. Only a worker that has one path returns from it.
__attribute__((constructor(101))) void supervise() {
  state = mapMemory<State>(sizeof(State), MAP_PRIVATE);
  worker = mapMemory<Worker>(sizeof(Worker), MAP_PRIVATE);
  state->plan = mapMemory<plan::Header>(systemCall(SYS_lseek, STDIN_FILENO, 0L, SEEK_END),
                                        MAP_PRIVATE, STDIN_FILENO);
  state->shared = mapMemory<Shared>(sizeof(Shared), MAP_SHARED);
  state->callCounts =
      mapMemory<uint32_t>((state->plan->keyHashes.count + 1) * sizeof(uint32_t), MAP_PRIVATE);
  redirectOutput();
  // `std::cout` may lie in the data that is restored, and libstdc++ builds it only once.
  if (char object = 0; startStreams)
    startStreams(&object);
  dl_iterate_phdr(noteSegments, nullptr);
  dl_iterate_phdr(saveThreadData, nullptr);
  watchShortStack();
  worker->data = save(dataStart, dataEnd - dataStart);

  while (state->shared->run < state->plan->runs.count && !state->shared->hasFailed) {
    uint32_t first = state->shared->run;
    state->shared->hasTimedOut = false;
    state->shared->forbiddenCall = noCall;
    pid_t child = forkProcess();
    if (child == 0) {
      systemCall(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL);
      watchSystemCalls();
      startTimer(ITIMER_PROF, SIGPROF, processorTick);
      startTimer(ITIMER_REAL, SIGALRM, clockTick);
      startPath();
      if (!state->mustExit)
        runPathsInOneProcess();
      return;
    }
    int status = 0;
    if (child < 0 || systemCall(SYS_wait4, child, &status, 0, nullptr) != child)
      _exit(EXIT_FAILURE);
    if (state->shared->isRunning)
      recordDeath(status);
    state->shared->hasFailed |= state->shared->run == first;
  }
  flushTrace();
  _exit(state->shared->hasFailed ? EXIT_FAILURE : EXIT_SUCCESS);
}

} // namespace

bool isInImage(const void* address) {
  for (std::span<const char> segment : std::span(worker->segments, worker->segmentCount))
    if (address >= segment.data() && address < segment.data() + segment.size())
      return true;
  return false;
}

int64_t readOutput(void* into, size_t size, int64_t offset) {
  return systemCall(SYS_pread64, STDOUT_FILENO, into, size, offset);
}

bool writeTraces(const void* bytes, size_t size) {
  return systemCall(SYS_write, worker->traceFile, bytes, size) == static_cast<long>(size);
}

void endPath(Ending ending, uint64_t detail) {
  recordEnd(ending, detail);
  if (state->mustExit || state->shared->run == state->plan->runs.count)
    _exit(EXIT_SUCCESS);
  __builtin_longjmp(worker->nextPath, 1);
}

} // namespace unwindle::runtime

using namespace unwindle::runtime;

int wrappedMain(int count, char** arguments) {
  int status = EXIT_SUCCESS;
  if (currentEntry().isMain) {
    watchGlobals();
    status = realMain(count, arguments);
  } else {
    runEntry(currentEntry());
  }
  recordLeakReport();
  return status;
}
