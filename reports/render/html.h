#pragma once

#include "reports/records/finding.h"

namespace unwindle::render {

/// One page that runs no script and loads nothing.
std::string toHtml(const records::Campaign& campaign);

} // namespace unwindle::render
