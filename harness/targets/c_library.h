#pragma once

#include "harness/targets/symbols.h"

namespace unwindle::targets {

/// The C library functions that a case's object may call, and that a judged run must not link.
/// Each name is an identifier.
SymbolSet unmodelledFunctions(const core::Program& program, const Symbols& object);

/// A function that the case shares with the system, if there is one: it defines one of the C
/// library's, which the runtimes then call too, or leaves one undefined that the start-up code has.
std::optional<std::string> clashWithSystem(const core::Program& program, const Symbols& object);

} // namespace unwindle::targets
