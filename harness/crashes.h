#pragma once

// What can be said of a compiler with no oracle.

#include "lowering/compiler.h"
#include "reports/result.h"

namespace unwindle::harness {

void noteCrash(reports::Result& result, const lowering::Failure& failure);

/// An inconclusive result for the whole file.
reports::Result resultOnWhole(const Source& source, const lowering::Compiler& compiler,
                              std::string reason);

/// Only compiles. The result is a crash, or else inconclusive with `reason`.
reports::Result lookForCrash(const Source& source, const lowering::Compiler& compiler,
                             const std::string& reason);

} // namespace unwindle::harness
