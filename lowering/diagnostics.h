#pragma once

#include "lowering/compiler.h"

namespace unwindle::lowering {

/// What a failed run of a compiler or linker means.
Failure classify(const Outcome& outcome);

} // namespace unwindle::lowering
