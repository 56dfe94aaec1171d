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
  bool overlap;
  /// All that explain the most, the simplest first. Empty if none gets past `item`.
  std::vector<Repair> repairs;
};

Divergence findDivergence(const Execution& expected, const Trace& observed, const Matcher& start);

} // namespace unwindle::judge
