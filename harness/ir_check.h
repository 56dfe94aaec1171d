#pragma once

#include "harness/explored_case.h"
#include "lowering/compiler.h"

namespace unwindle::harness {

/// Compiles and runs LLVM IR, and judges that by the IR's own meaning. Gives a result for each
/// entry. Throws `InputError` if the IR is not valid.
std::vector<reports::Result> checkIr(const Source& source, const lowering::Compiler& compiler,
                                     const CheckOptions& checkOptions);

} // namespace unwindle::harness
