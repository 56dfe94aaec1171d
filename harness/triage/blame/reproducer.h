#pragma once

#include "harness/triage/identity/fault.h"
#include "reports/records/finding.h"

namespace unwindle::triage {

/// A program for a compiler's maintainers. An open case gets a `main` and definitions that print
/// each call and follow the failing path. That program is checked in turn, and is used only if the
/// compiler gets it wrong too.
records::Reproducer reproducerFor(const Source& source, const driver::Compiler& compiler,
                                  const Fault& fault);

} // namespace unwindle::triage
