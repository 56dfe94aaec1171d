#pragma once

// What can be said of a compiler with no oracle.

#include "lowering/driver/compiler.h"
#include "reports/records/result.h"

namespace unwindle::check {

void noteCrash(records::Result& result, const driver::Failure& failure);

/// An inconclusive result for the whole file.
records::Result resultOnWhole(const Source& source, const driver::Compiler& compiler,
                              std::string reason);

/// Only compiles. The result is a crash, or else inconclusive with `reason`.
records::Result lookForCrash(const Source& source, const driver::Compiler& compiler,
                             const std::string& reason);

} // namespace unwindle::check
