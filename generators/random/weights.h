#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace unwindle::random {

/// How much one file, and one function in it, favours each production. A factor depends only on a
/// seed and the production's name, so rows that share a name rise and fall together.
struct Weights {
  uint64_t fileSeed = 0;
  uint64_t functionSeed = 0;

  unsigned factor(std::string_view name) const {
    // The zero leaves a production out of a whole file, which makes room for the others.
    static constexpr std::array fileFactors{0U, 1U, 1U, 2U, 2U, 2U, 2U, 3U, 3U, 3U, 4U, 6U};
    static constexpr std::array functionFactors{1U, 2U, 2U, 4U};
    return fileFactors[hash(fileSeed, name) % fileFactors.size()] *
           functionFactors[hash(functionSeed, name) % functionFactors.size()];
  }

private:
  /// std::hash differs between libraries.
  static uint64_t hash(uint64_t seed, std::string_view name) {
    for (const unsigned char letter : name)
      seed = (seed ^ letter) * 0x9e3779b97f4a7c15;
    return seed >> 32;
  }
};

} // namespace unwindle::random
