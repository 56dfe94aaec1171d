#pragma once

#include "reports/records/finding.h"

namespace unwindle::campaign {

/// Makes one finding of those that seem to share a cause. The one with the smallest case stays, in
/// the place of the first, and lists the others as its variants. Only findings with one status and
/// the same compilers are joined, so no variant is ever excused by another.
void deduplicate(std::vector<records::Finding>& findings);

/// The signature of the smaller fault that its case holds, and its own less each construct in turn.
std::vector<std::string> plainerFormsOf(const records::Finding& finding);

} // namespace unwindle::campaign
