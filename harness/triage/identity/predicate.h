#pragma once

#include "harness/triage/identity/variants.h"

namespace unwindle::triage {

struct Sought {
  ReplayOutcome outcome;
  std::string explanation;
};

/// For tools that change the case or the compiler, and ask whether a fault is still there. A
/// compiler that does not work, and a fault with another signature, settle nothing. Throws
/// `InputError` if the case is not valid.
Sought lookFor(const std::string& pattern, const Source& source, const std::string& command,
               const std::string& baseline, const check::CheckOptions& checkOptions);

} // namespace unwindle::triage
