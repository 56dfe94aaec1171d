#pragma once

#include "harness/check/check.h"

namespace unwindle::check {

/// Like `check`, for compilers of which some have a baseline. Their results get a comparison, and a
/// regression keeps only the differences on paths that the baseline gets right.
std::vector<records::Result> checkAgainstBaselines(const Source& source,
                                                   std::span<const driver::Compiler> compilers,
                                                   CheckOptions checkOptions, unsigned jobs);

} // namespace unwindle::check
