#pragma once

// What a user's entry says beyond its case.

#include "harness/known/bug.h"

namespace unwindle::campaign {

/// Whether a pattern of the entry matches. An unrefined signature is taken to match if a refinement
/// of it could.
bool describes(const known::Bug& bug, const std::string& signature, bool isRefined);
bool excuses(const known::Bug& bug, const std::string& compiler, unsigned majorVersion);

} // namespace unwindle::campaign
