#pragma once

#include "oracle/case.h"
#include "reports/records/result.h"

#include <functional>

namespace unwindle::known {

class Editor;
using Model = std::function<void(Editor&)>;

/// An entry of the shipped list of known bugs, or of a user's.
struct Bug : records::ListedBug {
  /// It is known only on a build that fails one of these. A model goes by the first.
  std::vector<Source> cases = {};
  /// The signatures with which those have been seen to fail. Only a user's list may have none.
  std::vector<std::string> failsAs = {};
  Model model = {};
  /// It destroys or frees an object that is still in use, and anything may follow that.
  bool corrupts = false;
  bool alwaysCrashes = false;           ///< Only a crash may follow.
  std::string family = {};              ///< Only in the shipped list.
  std::optional<unsigned> fixedIn = {}; ///< The first major version that must be right.

  // Only in a user's list.
  std::vector<std::string> signatures = {}; ///< Patterns, which need no experiment.
  std::vector<std::string> compilers = {};  ///< Patterns of names. Empty means all.
  std::string derivedModel = {};            ///< See derived.h.
  bool mayReturn = false;

  bool isFor(std::string_view compilerFamily, unsigned majorVersion) const {
    return (family.empty() || family == compilerFamily) && (!fixedIn || majorVersion < *fixedIn);
  }
};
using Bugs = std::vector<Bug>;

/// The bugs of released compilers that the corpus has. The frequent ones come first.
const Bugs& shippedBugs();

} // namespace unwindle::known
