#pragma once

#include "oracle/judge/diagnosis.h"

namespace unwindle::judge {

/// What tells one fault from another under the same rule, and what a reduction must keep.
struct Circumstances {
  std::string_view object; ///< Such as "variable", "temporary" or "storage".
  std::string_view exit;   ///< Such as "return", "exception" or "destructor-throws".
  /// Where the object is made, what sets off its cleanup, and the calls that lead there.
  std::vector<core::Location> landmarks;
  std::vector<core::Location> callsMade;
};

Circumstances circumstancesOf(const machine::Code& code, const Diagnosis& diagnosis);

} // namespace unwindle::judge
