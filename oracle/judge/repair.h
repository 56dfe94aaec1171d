#pragma once

#include "oracle/judge/diagnosis.h"

namespace unwindle::judge {

/// One change to an execution, and how much of the observed trace it then explains.
struct Repair {
  Symptom symptom;
  const Execution::Span* span = nullptr; ///< The cleanup that is dropped, repeated or moved.
  size_t destination = 0;                ///< The event that it is put before.
  size_t explained = 0;
};

/// Where an execution and an observed trace part.
struct Divergence {
  size_t event;
  size_t item;
  /// All that explain the most, the simplest first. Empty if none gets past `item`. One that names
  /// no cleanup is here only if it explains everything, and no other does.
  std::vector<Repair> repairs;
  std::optional<size_t> memoryWord; ///< Of that event, if it is there that they part.
};

/// `without` runs the execution again with the cleanup of one span dropped.
Divergence findDivergence(const Execution& expected, const Trace& observed,
                          llvm::function_ref<Execution(size_t span)> without, bool seesMemory);

} // namespace unwindle::judge
