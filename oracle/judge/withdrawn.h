#pragma once

#include "oracle/judge/repair.h"

namespace unwindle::judge {

/// The newest cleanup that was withdrawn, and that could have made the call at which the traces
/// part.
std::optional<machine::Point> withdrawnCleanupBehind(const machine::Code& code,
                                                     const Execution& expected,
                                                     const Trace& observed,
                                                     const Divergence& divergence);

/// Whether the extra call is that of this cleanup alone, since no other that was withdrawn makes
/// it.
bool isOnlyWithdrawnCleanup(const machine::Code& code, const Execution& expected,
                            const Trace& observed, const Divergence& divergence,
                            machine::Point site);

} // namespace unwindle::judge
