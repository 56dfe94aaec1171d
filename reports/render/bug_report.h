#pragma once

// What goes to a compiler's maintainers. Each function needs a finding with a reproducer.

#include "reports/records/finding.h"

namespace unwindle::render {

/// Markdown, to paste into a tracker.
std::string bugReport(const records::Finding& finding);

/// A lit test for Clang, or a DejaGnu test for GCC. Empty if the program is not standalone.
std::string regressionTest(const records::Finding& finding);

/// The program and its flags are in the address itself.
std::string explorerLink(const records::Finding& finding);

} // namespace unwindle::render
