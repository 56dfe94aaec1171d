#pragma once

#include "reports/records/finding.h"

namespace unwindle::campaign {

/// Makes one finding of those that are one listed bug, hold one smaller fault, or have one derived
/// model. The one with the smallest case stays, in the place of the first, and lists the others as
/// its variants. Only findings with one status and the same compilers are joined, so no variant is
/// ever excused by another. The new ones that differ most come first.
void deduplicate(std::vector<records::Finding>& findings);

} // namespace unwindle::campaign
