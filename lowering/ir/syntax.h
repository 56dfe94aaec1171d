#pragma once

#include <string>

namespace unwindle::ir {

/// Rewrites what newer releases of LLVM print into what ours reads. Lines keep their numbers.
std::string normalise(std::string_view text);

} // namespace unwindle::ir
