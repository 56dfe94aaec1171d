#pragma once

#include "harness/targets/symbols.h"

namespace unwindle::targets {

/// The C library functions that a case's object may call, and that a judged run must not link.
/// Each name is an identifier.
SymbolSet unmodelledFunctions(const core::Program& program, const Symbols& object);

} // namespace unwindle::targets
