#pragma once

// Models for a bug of which we have only a case. Each says of one cleanup in the case that all
// those of its kind are lost, or are not withdrawn. Experiments choose among them.

#include "harness/known/bug.h"

namespace unwindle::known {

struct DerivedModel {
  std::string name; ///< Such as "scope-exit is lost on unwinding".
  Model model;
  bool corrupts = false;
};

/// Of those for one cleanup, the narrower come first.
std::vector<DerivedModel> deriveModels(const core::Program& program);

} // namespace unwindle::known
