#pragma once

#include "reports/records/sweep.h"

namespace unwindle::render {

std::string describe(const records::Sweep& sweep);
/// Adds the sweep to the object that `json` is.
std::string withSweep(const std::string& json, const records::Sweep& sweep);

} // namespace unwindle::render
