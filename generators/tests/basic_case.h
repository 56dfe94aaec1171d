#pragma once

#include "generators/random/random_case.h"

namespace unwindle::generators {

/// A case in plain C++17, with the features that released compilers seldom get wrong.
inline std::string basicCase(random::CaseOptions options) {
  using enum random::Feature;
  options.without = random::Features::all();
  options.without.remove(
      {Loops, Switch, Goto, Handlers, Throws, Conditionals, References, New, ThrowingDestructors});
  return generateCase(options);
}

} // namespace unwindle::generators
