#pragma once

// Folders of tests, of which no single file may stop the run.

#include "oracle/case.h"
#include "reports/records/sweep.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace unwindle::check {

/// The C, C++, core and IR files below a folder, in order. Throws `InputError` if it has none.
std::vector<std::string> testsIn(const std::string& folder);

struct Obstruction {
  bool isPassedOver; ///< If not, the file is bad.
  std::string reason;
};

/// Reads a test and gives it to `use`, or says why that came to nothing.
std::optional<Obstruction> tryTest(const std::string& file,
                                   llvm::function_ref<void(const Source&)> use);

} // namespace unwindle::check
