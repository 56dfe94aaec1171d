#pragma once

#include "harness/check.h"

namespace unwindle::harness {

/// Like `check`, for compilers of which some have a baseline. Their results get a comparison, and a
/// regression keeps only the differences on paths that the baseline gets right.
std::vector<reports::Result> checkAgainstBaselines(const Source& source,
                                                   std::span<const lowering::Compiler> compilers,
                                                   CheckOptions checkOptions, unsigned jobs);

} // namespace unwindle::harness
