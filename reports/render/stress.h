#pragma once

#include "reports/records/stress.h"

namespace unwindle::render {

std::string describe(const records::StressReport& report);
std::string toJson(const records::StressReport& report);

} // namespace unwindle::render
