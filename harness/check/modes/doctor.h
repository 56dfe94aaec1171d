#pragma once

#include "reports/records/result.h"

namespace unwindle::check {

/// Checks a small case that every compiler gets right.
records::Health examine(const std::string& command);

/// Each installed compiler for Linux, and then the usual commands for the other targets.
std::vector<std::string> commandsToExamine();

} // namespace unwindle::check
