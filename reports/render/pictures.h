#pragma once

// Inline SVG for the HTML page, whose style sheet has the colours.

#include "reports/records/finding.h"

namespace unwindle::render {

/// A bar for each object, as it should live and as it did. Empty if the traces show no object.
std::string drawLifetimes(const records::Difference& difference);

/// The number of findings against the number of functions checked.
std::string drawDiscoveries(const records::Campaign& campaign);

} // namespace unwindle::render
