#pragma once

#include "generators/mutation/vetting.h"

namespace unwindle::mutation {

/// A case that can be mutated.
struct Parent {
  std::string_view text;
  bool isC;
  /// All that its mutants need, the compiler's kind included.
  std::vector<std::string> flags;
  Profile profile;
};

/// Up to `options.functions` mutants of a few of the parents. There are none only if no parent can
/// be used. With `judgesParents`, the controls are judged like the mutants.
RewrittenCase mutate(std::vector<Parent> parents, const random::CaseOptions& options,
                     uint32_t paths, bool judgesParents);

} // namespace unwindle::mutation
