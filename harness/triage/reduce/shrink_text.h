#pragma once

#include "harness/triage/reduce/shrink.h"

namespace unwindle::triage {

/// Shrinks source that no parser need accept: by declarations and statements, as its braces and
/// semicolons show them, and then by tokens.
Source shrinkText(Source source, const InterestingnessTest& interesting);

/// Shrinks LLVM IR that verifies.
Source shrinkIr(Source source, const InterestingnessTest& interesting);

} // namespace unwindle::triage
