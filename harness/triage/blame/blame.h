#pragma once

#include "harness/triage/identity/fault.h"
#include "reports/records/finding.h"

namespace unwindle::triage {

/// Finds the stage or pass at fault, the lowest level that fails, and the installed releases that
/// do.
records::Blame blame(const Source& source, const driver::Compiler& compiler, const Fault& fault);

} // namespace unwindle::triage
