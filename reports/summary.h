#pragma once

// Triage and campaigns, for a terminal.

#include "reports/finding.h"

namespace unwindle::reports {

using Facts = std::vector<std::pair<std::string_view, std::string>>;
Facts factsOf(const Blame& blame);
/// What is known of a finding beyond its example.
Facts factsOf(const Finding& finding);

std::string describe(const Facts& facts);
std::string describe(const Finding& finding);
/// What needs attention comes first and in full, and the rest in a line each.
std::string describe(const Campaign& campaign);

} // namespace unwindle::reports
