#pragma once

#include "lowering/compiler.h"
#include "reports/quality.h"

namespace unwindle::harness {

/// Counts pads and copies of cleanups in each function of the case, as the compiler's front end
/// lowers it and as the reference does. Throws `InputError` if the compiler gives no LLVM IR for
/// it.
std::vector<reports::Quality> qualityOf(const Source& source, const lowering::Compiler& compiler);

} // namespace unwindle::harness
