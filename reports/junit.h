#pragma once

#include "reports/finding.h"

namespace unwindle::reports {

/// A suite for each compiler and a test for each finding. A known one is skipped, not failed.
std::string toJUnit(const Campaign& campaign);

} // namespace unwindle::reports
