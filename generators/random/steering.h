#pragma once

// What a campaign has seen so far decides which features its next cases favour and avoid.

#include "generators/random/random_case.h"
#include "oracle/core/coverage.h"

#include <vector>

namespace unwindle::random {

class Steering {
public:
  /// What came of one earlier case.
  struct Outcome {
    Features features;
    unsigned functions;
    unsigned repeats; ///< Of its functions, those with a fault that other cases showed too.
  };

  /// This one changes nothing.
  Steering() = default;
  Steering(std::span<const core::Situation> covered, std::span<const Outcome> outcomes);

  /// Adds to what the options ask for, by their seed, and never overrules them.
  CaseOptions steer(CaseOptions options) const;

private:
  std::vector<Features> targets;
  std::vector<std::pair<Feature, unsigned>> percentAvoided;
};

/// Those that the first lines of a generated case name.
std::string_view featureNamesOf(std::string_view text);

} // namespace unwindle::random
