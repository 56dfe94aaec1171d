#pragma once

#include "lowering/driver/compiler.h"
#include "reports/records/quality.h"

namespace unwindle::check {

/// Counts pads and copies of cleanups in each function of the case, as the compiler's front end
/// lowers it and as the reference does. Throws `InputError` if the compiler gives no LLVM IR for
/// it.
std::vector<records::Quality> qualityOf(const Source& source, const driver::Compiler& compiler);

} // namespace unwindle::check
