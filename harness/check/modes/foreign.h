#pragma once

#include "harness/check/pipeline.h"

namespace unwindle::check {

/// A target that cannot be run is compiled for crashes, and proved where that can be done.
Results checkForeign(const Source& source, const driver::Compiler& compiler,
                     const driver::Toolchain& toolchain, const CheckOptions& checkOptions);

} // namespace unwindle::check
