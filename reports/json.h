#pragma once

#include "reports/finding.h"

namespace unwindle::reports {

std::string toJson(std::span<const Result> results);
std::string toJson(std::span<const Traces> entries);
std::string toJson(std::span<const Health> compilers);
std::string toJson(const Finding& finding);
std::string toJson(const Campaign& campaign);

/// Campaigns store these. A later release must read all that an earlier one wrote.
std::string toJson(const Result& result);
std::string toJson(const Blame& blame);
std::string toJson(const Reproducer& reproducer);
/// Each throws `InputError` if the text is not such a record.
Result parseResult(std::string_view json);
Blame parseBlame(std::string_view json);
Reproducer parseReproducer(std::string_view json);

} // namespace unwindle::reports
