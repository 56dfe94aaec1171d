#pragma once

#include "reports/result.h"

namespace unwindle::harness {

/// Checks a small case that every compiler gets right.
reports::Health examine(const std::string& command);

/// Each installed compiler for Linux, and then the usual commands for the other targets.
std::vector<std::string> commandsToExamine();

} // namespace unwindle::harness
