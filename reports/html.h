#pragma once

#include "reports/finding.h"

namespace unwindle::reports {

/// One page that runs no script and loads nothing.
std::string toHtml(const Campaign& campaign);

} // namespace unwindle::reports
