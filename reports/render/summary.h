#pragma once

// Triage and campaigns, for a terminal.

#include "reports/records/finding.h"

namespace unwindle::render {

using Facts = std::vector<std::pair<std::string_view, std::string>>;
/// The title of a known bug, or else what is wrong in a few words.
std::string headlineOf(const records::Finding& finding);
/// Such as "40 functions, 900 paths and 2 findings (1 new, 1 known) in 8 s".
/// How it was matched to a known bug, and whether it is not reduced. Each comes after a space.
std::string remarksOn(const records::Finding& finding);
std::string tallyOf(const records::Campaign& campaign);

Facts factsOf(const records::Blame& blame);
/// What is known of a finding beyond its example.
Facts factsOf(const records::Finding& finding);

std::string describe(const Facts& facts);
std::string describe(const records::Finding& finding);
/// What needs attention comes first and in full, and the rest in a line each.
std::string describe(const records::Campaign& campaign);

} // namespace unwindle::render
