#pragma once

#include "reports/finding.h"

namespace unwindle::reports {

/// Such as "cleanups ran in 412 situations; 31 likely ones are empty".
std::string tallyOf(const Coverage& coverage);
/// An HTML table of kinds of cleanup by kinds of exit, with a mark for each construct.
std::string coverageTable(const Coverage& coverage);

} // namespace unwindle::reports
