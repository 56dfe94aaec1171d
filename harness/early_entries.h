#pragma once

#include "harness/subject.h"

namespace unwindle::harness {

/// If a global's initialiser is not modelled, an open case whose entries run before its globals
/// start, as [basic.start.dynamic] lets another file call them.
std::optional<Case> withEarlyEntries(const Subject& subject);

} // namespace unwindle::harness
