#pragma once

// The native runtime is linked with the output of any compiler, against any release of its
// libraries. So it uses only the C library and the ABI, and is built ahead of time.

#include "harness/targets/runtime/plan.h"

// The environment's object defines this.
extern "C" void* const unwindleAddresses[];

// Declares the library's function as `realNAME`, and begins the definition of ours. The target
// sends the case's calls here.
#ifdef _WIN32
#define UNWINDLE_REAL(symbol) asm(symbol)
#else
#define UNWINDLE_REAL(symbol) asm("__real_" symbol) __attribute__((weak))
#endif
#define UNWINDLE_WRAP(Result, name, symbol, parameters)                                            \
  extern "C" Result real##name parameters UNWINDLE_REAL(symbol);                                   \
  extern "C" Result wrapped##name parameters asm("__wrap_" symbol);                                \
  Result wrapped##name parameters

namespace unwindle::runtime {

template <class Row> struct Rows {
  const Row* first;
  size_t count;

  const Row* begin() const { return first; }
  const Row* end() const { return first + count; }
  size_t size() const { return count; }
  bool empty() const { return count == 0; }
  const Row& operator[](size_t index) const { return first[index]; }
};

/// What outlives a worker, so that the trace of a path that killed it can be finished.
struct Shared : plan::Progress {
  static constexpr size_t capacity = 1 << 18;
  /// The time lost to an entry's hangs and crashes. At the limit, its other paths are left out.
  static constexpr uint32_t lossLimit = 9;
  /// Once a whole run has lost this much, an entry is left at its first hang or crash.
  static constexpr uint32_t patience = 10 * lossLimit;
  uint32_t lossOfEntry;
  uint32_t lossOfRun;
  bool leavesEntryOut() const { return lossOfEntry >= (lossOfRun < patience ? lossLimit : 1); }
  bool hasFailed; ///< The traces could not be written.
  bool hasReceipt;
  /// Set by a worker that a signal handler ends, for the supervisor to record.
  bool hasTimedOut;
  uint64_t forbiddenCall;
  int64_t outputRead;
  int64_t outputBeforePath;
  size_t lastRecord;
  size_t used;
  uint64_t words[capacity];
};

/// A block that the case has allocated, or that the environment has supplied.
struct Allocation {
  void* block;
  core::HeapCall madeBy;
  uint32_t older; ///< The next in its bucket, from 1.
  uint32_t name;  ///< Its place among the named objects, from 1.
  bool isFreed;
  bool isReleased = false;
};

struct NamedObject {
  uintptr_t start;
  size_t extent;
  uint64_t word;
  core::HeapCall freedBy;
};

struct Watch {
  unsigned char* address;
  const plan::Cell* cell;
};

/// The worker's own state. It lies outside the program's data, which is restored before each path.
struct State {
  static constexpr size_t allocationLimit = 1 << 18;
  static constexpr size_t bucketCount = 1 << 12;
  static constexpr size_t unthrownLimit = 1 << 15;
  static constexpr size_t adoptedLimit = 64;

  const plan::Header* plan;
  Shared* shared;
  uint32_t* callCounts;
  uint64_t outputChunk[512];

  // The current path.
  const plan::Run* run;
  uint32_t stubCalls;
  bool mustExit;
  bool hasEntered;
  void* lastCaught;
  void* lastResume;
  uint32_t repeatedResumes;
  uint64_t leakReport[static_cast<size_t>(core::LeakReport::Count)];
  size_t allocationCount;
  Allocation allocations[allocationLimit];
  uint32_t buckets[bucketCount];
  size_t freedBytes;
  uint64_t wrongFrees;
  uint32_t namedCount;
  uint32_t watchedCount;
  uint32_t fixedWatches;
  NamedObject named[core::namedLimit];
  Watch watched[core::watchedLimit];
  void* unthrown[unthrownLimit];
  size_t adoptions;
  void* adopted[adoptedLimit];
  size_t coroutineCount;
  void* coroutines[core::coroutineLimit]; ///< Those that the environment holds, the newest last.
};

extern State* state;

template <class Row> Rows<Row> rows(plan::List<Row> list) {
  return {reinterpret_cast<const Row*>(reinterpret_cast<const char*>(state->plan) + list.offset),
          list.count};
}

inline uint64_t& leakReport(core::LeakReport part) {
  return state->leakReport[static_cast<size_t>(part)];
}
inline const plan::Entry& currentEntry() { return rows(state->plan->entries)[state->run->entry]; }

inline const plan::Shape& shapeAt(uint32_t index) { return rows(state->plan->shapes)[index]; }

inline size_t sizeInMemory(core::Type type) {
  return type == core::Type::Ptr ? sizeof(void*) : core::sizeOf(type);
}

inline void addWord(uint64_t word) {
  Shared& shared = *state->shared;
  shared.words[shared.used++] = word;
  shared.words[shared.lastRecord] += uint64_t{1} << 32;
}

// trace.cpp
void beginRecord(core::EventKind kind, uint32_t id = 0);
void recordLeakReport();
/// Counts a fault, and reports it at once, since the path may never reach its end.
void raiseAlarm(core::LeakReport part);
void recordEnd(core::Ending ending, uint64_t detail = 0);
/// Ends the path at a call of a function that the environment does not supply.
extern "C" [[noreturn]] void unwindleMissing(const char* name);
void flushTrace();

// interface.cpp
/// False if the entry has lost too much time to be worth another path.
bool beginPath();
void runEntry(const plan::Entry& entry);
void recordEscape(uint64_t nameHash, const void* object);
core::Decision ask(core::CalleeId callee);
/// Returns if a filter lets the caller go on.
void raise(const core::Decision& decision);

// shared_memory.cpp
void nameGlobals();
/// Gives its place among the named objects, from 1, or 0 if it has none.
uint32_t name(const void* start, size_t extent, core::KnownObject known);
void watch(unsigned char* object, uint32_t shape, uint32_t size = plan::absent);
/// Called as the first entry begins.
void watchGlobals();
void showAddress(uint64_t address);
void showCell(const unsigned char* address, core::Type type);
/// `earlier` cells were watched before this call.
core::Window showMemoryAtCall(const plan::Stub& stub, uint32_t earlier);
void showMemoryAtEnd();
void overwrite(core::Window window, const core::Decision& decision);

// heap.cpp
void resetHeap();
bool isAllocated(const void* block);
/// Zeroed storage from the environment, which the case may free.
unsigned char* supplyBlock(size_t size, size_t alignment, const core::KnownObject* known);
/// Only `malloc` gives null.
void* allocate(core::HeapCall call);
void deallocate(void* block, core::HeapCall call);
void* allocateZeroed(size_t count, size_t size);

// Each C++ ABI has these: itanium.cpp, or windows/microsoft_exceptions.cpp.
void resetExceptions();
[[noreturn]] void throwBadAlloc();
void* allocateException(size_t size);
[[noreturn]] void throwException(void* object, void* type);
/// Returns if a filter says so.
void raiseStructured(uint32_t code);
/// Records an exception that leaves `call`.
void callCatching(void (*call)(void*), void* argument);

// Each system has these.
/// Null if there is no memory.
void* obtainBlock(size_t size, size_t alignment);
void freeBlock(void* block);
/// Whether it is static storage, of the program or of a library.
bool isInImage(const void* address);
int64_t readOutput(void* into, size_t size, int64_t offset);
bool writeTraces(const void* bytes, size_t size);
/// Abandons the path where it stands.
[[noreturn]] void endPath(core::Ending ending, uint64_t detail = 0);

} // namespace unwindle::runtime
