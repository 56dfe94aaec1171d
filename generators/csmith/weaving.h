#pragma once

#include "generators/mutation/vetting.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace unwindle::csmith {

/// Gives what `csmith` prints with these arguments.
using Csmith = llvm::function_ref<std::string(const std::vector<std::string>& arguments)>;

/// Up to `options.functions` of Csmith's programs, with guards, calls that may throw, and handlers
/// woven in. Where nothing throws, each still computes what it did, and prints its checksum. A
/// comment before each has the arguments that it came from.
mutation::RewrittenCase weave(Csmith csmith, const random::CaseOptions& options,
                              const Profile& profile, uint32_t paths);

} // namespace unwindle::csmith
