#pragma once

#include "harness/check/explored_case.h"

namespace unwindle::check {

/// What the oracle alone says of each entry.
std::vector<records::Traces> tracesOf(const ExploredCase& testCase);

} // namespace unwindle::check
