#pragma once

#include "harness/check/explored_case.h"

namespace unwindle::check {

/// If a global's initialiser is not modelled, an open case whose entries run before its globals
/// start, as [basic.start.dynamic] lets another file call them.
std::optional<Case> withEarlyEntries(const ExploredCase& testCase);

} // namespace unwindle::check
