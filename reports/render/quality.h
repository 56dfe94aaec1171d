#pragma once

#include "reports/records/quality.h"

namespace unwindle::render {

std::string describe(std::span<const records::Quality> functions);
std::string toJson(std::span<const records::Quality> functions);

} // namespace unwindle::render
