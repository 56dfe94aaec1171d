#pragma once

#include "lowering/compiler.h"
#include "reports/result.h"

namespace unwindle::harness {

/// Runs a closed case that nothing has vetted, on the compiler of each result. Each becomes
/// inconclusive, and its reason says what the program did, and where that parts from the first.
void compareOutputs(const Source& source, std::span<const lowering::Compiler> compilers,
                    std::span<reports::Result* const> results);

} // namespace unwindle::harness
