#pragma once

// The second step of a check: the case as each compiler reads it, in the core language.

#include "lowering/driver/compiler.h"

#include <map>

namespace unwindle::check {

/// Compilers with the flags of a case, by their places among those that were asked for.
using Toolchains = std::map<size_t, driver::Toolchain>;
/// Why some of them cannot be tried.
using Failures = std::map<size_t, driver::Failure>;

/// The compilers for which a case came to one program. They share the oracle's work.
struct Translation {
  Case translated;
  bool needsLowering;
  Toolchains toolchains = {};
};

/// Each toolchain ends up in one translation, or in `failures`. Throws `InputError`.
std::vector<Translation> translate(const Source& source, Toolchains toolchains, Failures& failures);

} // namespace unwindle::check
