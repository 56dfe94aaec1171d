#pragma once

#include "oracle/core/statement.h"
#include "oracle/machine/memory.h"

namespace unwindle::machine {

/// The result of an operation, or a `Fault`. `to` is the type of the result.
Value compute(const core::Compute& node, core::Type to, Value left, Value right,
              const Memory& memory);

} // namespace unwindle::machine
