#include "oracle/core/coverage.h"

#include <set>

namespace unwindle::core {

std::vector<Situation> gapsIn(std::span<const Situation> covered) {
  std::set<Situation> met(covered.begin(), covered.end());
  std::set<std::pair<Rule, Departure>> exits;
  std::set<std::pair<Rule, Construct>> places;
  std::set<std::pair<Departure, Construct>> ways;
  for (auto [cleanup, exit, construct] : covered) {
    exits.emplace(cleanup, exit);
    places.emplace(cleanup, construct);
    ways.emplace(exit, construct);
  }
  std::vector<Situation> gaps;
  for (auto [cleanup, exit] : exits)
    for (auto [placed, construct] : places)
      if (placed == cleanup && ways.contains({exit, construct}) &&
          !met.contains({cleanup, exit, construct}))
        gaps.push_back({cleanup, exit, construct});
  return gaps;
}

} // namespace unwindle::core
