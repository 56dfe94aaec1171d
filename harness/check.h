#pragma once

#include "harness/explored_case.h"
#include "lowering/compiler.h"

namespace unwindle::harness {

/// Compiles, runs and judges a case. Gives one result for each entry and compiler, in that order.
/// Throws `InputError` if the case is not valid, unless it crashes a compiler.
std::vector<reports::Result> check(const Source& source,
                                   std::span<const lowering::Compiler> compilers,
                                   const CheckOptions& checkOptions = {}, unsigned jobs = 1);

} // namespace unwindle::harness
