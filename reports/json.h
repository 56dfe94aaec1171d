#pragma once

#include "reports/result.h"

namespace unwindle::reports {

std::string toJson(std::span<const Result> results);
std::string toJson(const Campaign& campaign);
std::string toJson(std::span<const Traces> entries);
std::string toJson(std::span<const Health> compilers);

} // namespace unwindle::reports
