#pragma once

#include "lowering/driver/compiler.h"
#include "reports/records/result.h"

namespace unwindle::check {

/// Runs a closed case that nothing has vetted, on the compiler of each result. Each becomes
/// inconclusive, and its reason says what the program did, and where that parts from the first.
void compareOutputs(const Source& source, std::span<const driver::Compiler> compilers,
                    std::span<records::Result* const> results);

} // namespace unwindle::check
