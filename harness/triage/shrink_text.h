#pragma once

#include "harness/triage/shrink.h"

namespace unwindle::harness {

/// Shrinks source that no parser need accept: by declarations and statements, as its braces and
/// semicolons show them, and then by tokens.
Source shrinkText(Source source, const InterestingnessTest& interesting);

/// Shrinks LLVM IR that verifies.
Source shrinkIr(Source source, const InterestingnessTest& interesting);

} // namespace unwindle::harness
