#pragma once

#include "oracle/judge/execution.h"

namespace unwindle::judge {

struct MemoryDifference {
  size_t item; ///< Of the observed trace.
  std::string summary;
  /// As tokens of the two traces.
  std::string due;
  std::string seen;
};

/// Says what the word is about, and what each side has there.
MemoryDifference describeMemory(const machine::Code& code, const Execution& expected, size_t event,
                                const Trace& observed, size_t item, size_t word);

} // namespace unwindle::judge
