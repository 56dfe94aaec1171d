#pragma once

#include "reports/records/finding.h"

namespace unwindle::render {

/// A suite for each compiler and a test for each finding. A known one is skipped, not failed.
std::string toJUnit(const records::Campaign& campaign);

} // namespace unwindle::render
