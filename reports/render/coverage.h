#pragma once

#include "reports/records/finding.h"

namespace unwindle::render {

/// Such as "cleanups ran in 412 situations; 31 likely ones are empty".
std::string tallyOf(const records::Coverage& coverage);
/// An HTML table of kinds of cleanup by kinds of exit, with a mark for each construct.
std::string coverageTable(const records::Coverage& coverage);

} // namespace unwindle::render
