#pragma once

#include "harness/explored_case.h"

namespace unwindle::harness {

/// What the oracle alone says of each entry.
std::vector<reports::Traces> tracesOf(const ExploredCase& testCase);

} // namespace unwindle::harness
