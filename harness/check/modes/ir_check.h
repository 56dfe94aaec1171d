#pragma once

#include "harness/check/explored_case.h"
#include "lowering/driver/compiler.h"

namespace unwindle::check {

/// Compiles and runs LLVM IR, and judges that by the IR's own meaning. Gives a result for each
/// entry. Throws `InputError` if the IR is not valid.
std::vector<records::Result> checkIr(const Source& source, const driver::Compiler& compiler,
                                     const CheckOptions& checkOptions);

} // namespace unwindle::check
