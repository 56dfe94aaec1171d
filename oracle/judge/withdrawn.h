#pragma once

#include "oracle/judge/repair.h"

namespace unwindle::judge {

/// The newest cleanup that was withdrawn, and that could have made the call at which the traces
/// part.
std::optional<machine::Point> withdrawnCleanupBehind(const machine::Code& code,
                                                     const Execution& expected,
                                                     const Trace& observed,
                                                     const Divergence& divergence);

} // namespace unwindle::judge
