#pragma once

#include "harness/check/explored_case.h"
#include "lowering/driver/compiler.h"

namespace unwindle::check {

/// Compiles, runs and judges a case. Gives one result for each entry and compiler, in that order.
/// Throws `InputError` if the case is not valid, unless it crashes a compiler.
std::vector<records::Result> check(const Source& source,
                                   std::span<const driver::Compiler> compilers,
                                   const CheckOptions& checkOptions = {}, unsigned jobs = 1);

} // namespace unwindle::check
