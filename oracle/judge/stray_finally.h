#pragma once

#include "oracle/judge/trace.h"
#include "oracle/machine/code.h"

namespace unwindle::judge {

/// The `__finally` block that the observed item seems to come from, whether or not its `__try` was
/// ever entered. A call is known by its callee and first constant, and output by its literal.
std::optional<machine::Point> finallyBehind(const machine::Code& code, const core::Entry& entry,
                                            const Trace& observed, size_t item);

} // namespace unwindle::judge
