#pragma once

// What goes to a compiler's maintainers. Each function needs a finding with a reproducer.

#include "reports/finding.h"

namespace unwindle::reports {

/// Markdown, to paste into a tracker.
std::string bugReport(const Finding& finding);

/// A lit test for Clang, or a DejaGnu test for GCC. Empty if the program is not standalone.
std::string regressionTest(const Finding& finding);

/// The program and its flags are in the address itself.
std::string explorerLink(const Finding& finding);

} // namespace unwindle::reports
