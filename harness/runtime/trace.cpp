// Writes the records of a trace, with the case's output in its place among them.

#include "harness/runtime/state.h"

#include <cstring>
#include <sys/syscall.h>
#include <unistd.h>

namespace unwindle::runtime {

namespace {

constexpr size_t outputChunk = 4096;
constexpr long outputLimit = 2 << 20;
// More than any one record takes.
constexpr size_t headroom = Shared::capacity / 2;

void append(plan::Record record) {
  Shared& shared = *state->shared;
  if (shared.used > Shared::capacity - headroom)
    flushTrace();
  shared.lastRecord = shared.used;
  std::memcpy(&shared.words[shared.used++], &record, sizeof record);
}

void recordOutput() {
  Shared& shared = *state->shared;
  uint64_t chunk[outputChunk / sizeof(uint64_t)];
  for (ssize_t size = 0;
       (size = syscall(SYS_pread64, STDOUT_FILENO, chunk, sizeof chunk, shared.outputRead)) > 0;) {
    // The oracle allows less than this, so the rest of a flood says nothing more.
    if (shared.outputRead - shared.outputBeforePath < outputLimit) {
      append({static_cast<uint32_t>(size), 0, core::EventKind::Output});
      for (ssize_t byte = 0; byte < size; byte += sizeof(uint64_t))
        addWord(chunk[byte / sizeof(uint64_t)]);
    }
    shared.outputRead += size;
  }
}

} // namespace

void beginRecord(core::EventKind kind, uint32_t id) {
  if (state->plan->capturesOutput)
    recordOutput();
  append({id, 0, kind});
}

void addWord(uint64_t word) {
  Shared& shared = *state->shared;
  shared.words[shared.used++] = word;
  shared.words[shared.lastRecord] += uint64_t{1} << 32;
}

void recordResidue() {
  beginRecord(core::EventKind::Residue);
  for (uint64_t count : state->residue)
    addWord(count);
}

void recordEnd(core::Ending ending, uint64_t detail) {
  beginRecord(core::EventKind::End, static_cast<uint32_t>(ending));
  addWord(detail);
  Shared& shared = *state->shared;
  std::span runs = rows(state->plan->runs);
  shared.timeoutsOfEntry += ending == core::Ending::Timeout ? 1 : 0;
  if (++shared.run < runs.size() && runs[shared.run].entry != runs[shared.run - 1].entry)
    shared.timeoutsOfEntry = 0;
  shared.outputBeforePath = shared.outputRead;
  shared.isRunning = false;
}

void flushTrace() {
  Shared& shared = *state->shared;
  auto size = static_cast<ssize_t>(shared.used * sizeof(uint64_t));
  shared.hasFailed |= syscall(SYS_write, state->traceFile, shared.words, size) != size;
  shared.used = 0;
}

} // namespace unwindle::runtime
