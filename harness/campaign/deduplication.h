#pragma once

#include "reports/finding.h"

namespace unwindle::harness {

/// Makes one finding of those that seem to share a cause. The one with the smallest case stays, in
/// the place of the first, and lists the others as its variants. Only findings with one status and
/// the same compilers are joined, so no variant is ever excused by another.
void deduplicate(std::vector<reports::Finding>& findings);

/// The signature of the smaller fault that its case holds, and its own less each construct in turn.
std::vector<std::string> plainerFormsOf(const reports::Finding& finding);

} // namespace unwindle::harness
