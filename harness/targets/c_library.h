#pragma once

#include "harness/targets/symbols.h"

namespace unwindle::targets {

/// The C library functions that a case's object may call, and that a judged run must not link.
/// Each name is an identifier.
SymbolSet unmodelledFunctions(const core::Program& program, const Symbols& object);

/// A symbol of the case that has a second meaning, if there is one: the C library, the runtimes or
/// the linker have it too, or two of the case's functions have.
std::optional<std::string> clashWithSystem(const core::Program& program, const Symbols& object);

} // namespace unwindle::targets
