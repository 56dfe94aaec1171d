#pragma once

#include "harness/triage/fault.h"
#include "reports/finding.h"

namespace unwindle::harness {

/// Finds the stage or pass at fault, the lowest level that fails, and the installed releases that
/// do.
reports::Blame blame(const Source& source, const lowering::Compiler& compiler, const Fault& fault);

} // namespace unwindle::harness
