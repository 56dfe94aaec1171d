// Writes the records of a trace, with the case's output in its place among them.

#include "harness/targets/runtime/state.h"

#include <cstring>

namespace unwindle::runtime {

namespace {

constexpr int64_t outputLimit = 2 << 20;
// More than any one record takes.
constexpr size_t headroom = Shared::capacity / 2;

/// In the unit of `lossLimit`. Only on Windows does a crash cost much more than a path.
uint32_t lossFrom(core::Ending ending) {
#ifdef _WIN32
  if (ending == core::Ending::Crash)
    return 1;
#endif
  return ending == core::Ending::Timeout ? Shared::lossLimit / 3 : 0;
}

void append(core::EventKind kind, uint32_t id) {
  plan::Record record{id, 0, static_cast<uint32_t>(kind)};
  Shared& shared = *state->shared;
  if (shared.used > Shared::capacity - headroom)
    flushTrace();
  shared.lastRecord = shared.used;
  std::memcpy(&shared.words[shared.used++], &record, sizeof record);
}

void addText(const char* text) {
  for (size_t at = 0, size = std::strlen(text); at <= size; at += sizeof(uint64_t)) {
    uint64_t word = 0;
    std::memcpy(&word, text + at, size - at < sizeof word ? size - at : sizeof word);
    addWord(word);
  }
}

void recordOutput() {
  Shared& shared = *state->shared;
  auto& chunk = state->outputChunk;
  for (int64_t size = 0; (size = readOutput(chunk, sizeof chunk, shared.outputRead)) > 0;) {
    // The oracle allows less than this, so the rest of a flood says nothing more.
    if (shared.outputRead - shared.outputBeforePath < outputLimit) {
      append(core::EventKind::Output, size);
      for (int64_t byte = 0; byte < size; byte += sizeof(uint64_t))
        addWord(chunk[byte / sizeof(uint64_t)]);
    }
    shared.outputRead += size;
  }
}

} // namespace

void beginRecord(core::EventKind kind, uint32_t id) {
  if (state->plan->capturesOutput)
    recordOutput();
  append(kind, id);
}

void recordLeakReport() {
  if (state->plan->showsMemory) {
    beginRecord(core::EventKind::Memory);
    addWord(state->wrongFrees);
  }
  beginRecord(core::EventKind::LeakReport);
  for (uint64_t count : state->leakReport)
    addWord(count);
}

void raiseAlarm(core::LeakReport part) {
  ++leakReport(part);
  recordLeakReport();
}

void recordEnd(core::Ending ending, uint64_t detail) {
  beginRecord(core::EventKind::End, static_cast<uint32_t>(ending));
  if (ending == core::Ending::MissingFunction && detail != 0)
    addText(__builtin_bit_cast(const char*, static_cast<uintptr_t>(detail)));
  else
    addWord(detail);
  Shared& shared = *state->shared;
  Rows runs = rows(state->plan->runs);
  uint32_t loss = shared.leavesEntryOut() ? 0 : lossFrom(ending);
  shared.lossOfEntry += loss;
  shared.lossOfRun += loss;
  ++shared.run;
  if (shared.run < runs.size() && runs[shared.run].entry != runs[shared.run - 1].entry)
    shared.lossOfEntry = 0;
  shared.outputBeforePath = shared.outputRead;
  shared.isRunning = false;
}

void unwindleMissing(const char* name) {
  endPath(core::Ending::MissingFunction, reinterpret_cast<uintptr_t>(name));
}

void flushTrace() {
  Shared& shared = *state->shared;
  shared.hasFailed |= !writeTraces(shared.words, shared.used * sizeof(uint64_t));
  shared.used = 0;
}

} // namespace unwindle::runtime
