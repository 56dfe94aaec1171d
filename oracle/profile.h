#pragma once

#include "oracle/core/platform.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace unwindle {

/// What the oracle must know of a compiler command to read a case as that compiler does.
/// Compilers with equal profiles share the oracle's work.
struct Profile {
  /// The standard, the exception model, macros, include paths, and whatever else changes the
  /// meaning of the source, as flags of Clang.
  std::vector<std::string> flags = {"-std=c++17"};
  /// Where the compiler looks for the system's headers, in order. An empty name stands for its own
  /// builtin ones. With no list, they are where Clang finds them.
  std::vector<std::string> libraryIncludes = {};
  /// `__cpp_range_based_for` is at least 202211. Unset follows the standard.
  std::optional<bool> extendsRangeTemporaries = {};
  /// GCC ignores `trivial_abi` and `no_destroy`, and spells `__PRETTY_FUNCTION__` differently.
  bool isClang = true;
  /// False under `-ffast-math`, or where a multiplication and an addition may be fused.
  bool exactFloatingPoint = true;
  /// False if macros such as `__GNUC__` are not those of the Clang that reads the case.
  bool hasOurMacros = true;
  /// The compiler's predefined macros, if it could be asked. The case's own files are read with
  /// them.
  std::optional<std::map<std::string, std::string, std::less<>>> macros = {};
  core::Platform platform = core::Platform::Linux;
  /// Set for a target that cannot be run. `platform` is then the one most like it.
  std::string foreignTriple = {};
  /// Precompile the system headers at its top. That pays when many cases share them.
  bool keepsHeaders = false;

  bool operator==(const Profile&) const = default;
};

} // namespace unwindle
