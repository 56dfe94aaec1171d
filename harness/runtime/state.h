#pragma once

// The native runtime is linked with the output of any compiler, against any release of its
// libraries. So it uses only the C library and the Itanium ABI, and is built ahead of time. A case
// may have globals named `write` or `signal`, so POSIX is reached through `syscall` and reserved
// names.

#include "harness/runtime/plan.h"

#include <csetjmp>
#include <span>

// The environment's object defines this.
extern "C" void* const unwindleAddresses[];

namespace unwindle::runtime {

/// What outlives a worker, so that the supervisor can finish the trace of a path that killed it.
struct Shared {
  static constexpr size_t capacity = 1 << 18;
  uint32_t run;
  bool isRunning;
  uint32_t timeoutsOfEntry;
  bool hasFailed; ///< The traces could not be written.
  long outputRead;
  long outputBeforePath;
  size_t lastRecord;
  size_t used;
  uint64_t words[capacity];
};

struct Allocation {
  void* block;
  bool isFreed;
};

/// The worker's own state. It lies outside the program's data, which is restored before each path.
struct State {
  static constexpr size_t allocationLimit = 1 << 18;
  static constexpr size_t segmentLimit = 128;
  static constexpr size_t unthrownLimit = 1 << 15;

  const plan::Header* plan;
  Shared* shared;
  int traceFile;
  void* initialData;
  size_t segmentCount;
  std::span<const char> segments[segmentLimit];
  jmp_buf nextPath;
  unsigned idleTicks[2];

  // The current path.
  const plan::Run* run;
  uint32_t* callCounts;
  uint32_t stubCalls;
  bool mustExit;
  bool tracksHeap;
  void* lastCaught;
  uint64_t residue[static_cast<size_t>(core::Residue::Count)];
  size_t allocationCount;
  Allocation allocations[allocationLimit];
  void* unthrown[unthrownLimit];
};

extern State* state;

template <class Row> std::span<const Row> rows(plan::List<Row> list) {
  return {reinterpret_cast<const Row*>(reinterpret_cast<const char*>(state->plan) + list.offset),
          list.count};
}

inline uint64_t& residue(core::Residue part) { return state->residue[static_cast<size_t>(part)]; }

// trace.cpp
void beginRecord(core::EventKind kind, uint32_t id = 0);
void addWord(uint64_t word);
void recordResidue();
void recordEnd(core::Ending ending, uint64_t detail = 0);
void flushTrace();

// border.cpp
void decideGlobals();
void runEntry(const plan::Entry& entry);

// supervisor.cpp
/// Whether it is static storage, of the program or of a library.
bool isInImage(const void* address);
/// Abandons the path where it stands.
[[noreturn]] void endPath(core::Ending ending);

// interposers.cpp
void resetLibraryState();

} // namespace unwindle::runtime
