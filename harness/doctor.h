#pragma once

#include "reports/result.h"

namespace unwindle::harness {

/// Checks a small case that every compiler gets right.
reports::Health examine(const std::string& command);

} // namespace unwindle::harness
