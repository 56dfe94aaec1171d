#pragma once

#include "oracle/core/program.h"

namespace unwindle::core {

/// Takes out of each `unordered` the children whose place in the order cannot matter. The set of
/// traces stays the same, and the judge has fewer choices to try.
void pruneOrder(Function& function);

} // namespace unwindle::core
