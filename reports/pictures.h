#pragma once

// Inline SVG for the HTML page, whose style sheet has the colours.

#include "reports/finding.h"

namespace unwindle::reports {

/// A bar for each object, as it should live and as it did. Empty if the traces show no object.
std::string drawLifetimes(const Difference& difference);

/// The number of findings against the number of functions checked.
std::string drawDiscoveries(const Campaign& campaign);

} // namespace unwindle::reports
