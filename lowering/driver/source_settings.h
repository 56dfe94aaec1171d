#pragma once

// Pragmas and attributes that do what a flag would, where the oracle does not hear of it.

#include "lowering/driver/compiler.h"

namespace unwindle::driver {

/// Why a wrong result on this case need not be the compiler's fault, be it for the command or for
/// such a setting. It may run the compiler, so it is for a blame only.
std::optional<std::string> excuseOn(const Source& source, const Compiler& compiler);

} // namespace unwindle::driver
