#pragma once

#include "harness/triage/fault.h"
#include "reports/finding.h"

namespace unwindle::harness {

/// A program for a compiler's maintainers. An open case gets a `main` and definitions that print
/// each call and follow the failing path. That program is checked in turn, and is used only if the
/// compiler gets it wrong too.
reports::Reproducer reproducerFor(const Source& source, const lowering::Compiler& compiler,
                                  const Fault& fault);

} // namespace unwindle::harness
