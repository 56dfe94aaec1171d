#pragma once

#include <cstdint>
#include <string>

namespace unwindle::records {

/// What a campaign has shown of all the programs of an enumeration, up to a size, on one compiler.
struct Claim {
  std::string compiler;
  std::string family;
  unsigned size = 0;
  uint64_t programs = 0;
  /// Each ran right on the paths that were tried. Only a proof speaks for its other paths.
  bool isProved = false;
};

} // namespace unwindle::records
