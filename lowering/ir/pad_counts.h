#pragma once

#include "lowering/ir/module.h"

#include <map>

namespace unwindle::ir {

/// What a function spends on cleanups.
struct PadCounts {
  /// Landing pads; or cleanup pads and catch switches.
  uint32_t pads = 0;
  /// The direct calls of each demangled function, by the variable that is their first argument. Its
  /// name is empty if it is none.
  std::map<std::string, std::map<std::string, uint32_t>> calls;
};

/// None if the module does not define the function.
std::optional<PadCounts> padCountsOf(const Module& module, const std::string& symbol);

} // namespace unwindle::ir
