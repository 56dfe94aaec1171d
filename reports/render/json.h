#pragma once

#include "reports/records/finding.h"

namespace unwindle::render {

std::string toJson(std::span<const records::Result> results);
std::string toJson(std::span<const records::Traces> entries);
std::string toJson(std::span<const records::Health> compilers);
std::string toJson(const records::Finding& finding);
std::string toJson(const records::Campaign& campaign);

/// Campaigns store these. A later release must read all that an earlier one wrote.
std::string toJson(const records::Result& result);
std::string toJson(const records::Blame& blame);
std::string toJson(const records::Reproducer& reproducer);

} // namespace unwindle::render
