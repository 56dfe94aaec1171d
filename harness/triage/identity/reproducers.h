#pragma once

#include "harness/check/known_bugs.h"
#include "harness/triage/identity/variants.h"

namespace unwindle::triage {

struct Replay {
  ReplayOutcome outcome = ReplayOutcome::NotSettled;
  /// If it fails: the names of the listed bugs that experiments show it to be.
  std::vector<std::string> bugs = {};
};

/// A listed case that fails in another way than it is known to shows a new bug.
bool mayFailAs(const known::Bug& bug, std::string_view signature);

/// Tries a reduced fault again, and holds it to the models and the cases of the listed bugs.
Replay identify(const Fault& fault, const Source& reduced, const driver::Compiler& compiler,
                const check::KnownBugs& known);

/// The fault of the bug's own case that its model explains, if this compiler shows it.
std::optional<Fault> faultOfModel(const known::Bug& bug, const driver::Compiler& compiler,
                                  const Source& beside, const check::KnownBugs& known);

} // namespace unwindle::triage
