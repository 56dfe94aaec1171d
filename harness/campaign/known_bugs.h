#pragma once

#include <optional>
#include <string>
#include <vector>

namespace unwindle::campaign {

struct KnownBug {
  std::vector<std::string> signatures; ///< Patterns.
  std::string title = {};
  std::string tracker = {};
  std::vector<std::string> compilers = {}; ///< Patterns of names. Empty means all.
  std::optional<unsigned> fixedIn = {};    ///< The first major version that must be right.
  bool mayReturn = false;

  /// An unrefined signature is taken to match if a refinement of it could.
  bool describes(const std::string& signature, bool isRefined) const;
  bool excuses(const std::string& compiler, unsigned majorVersion) const;
};
using KnownBugs = std::vector<KnownBug>;

/// Those of the corpus, and those that the generator meets in released compilers.
KnownBugs shippedBugs();

} // namespace unwindle::campaign
