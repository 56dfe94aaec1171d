#include "generators/random/steering.h"

#include "generators/random/random.h"

#include <llvm/ADT/StringRef.h>

namespace unwindle::random {
namespace {

using core::Construct;
using core::Departure;
using core::Rule;
using enum Feature;

constexpr unsigned percentAimed = 40;
// A known bug may hide a new one in the same feature, so none is ever given up.
constexpr unsigned mostPercentAvoided = 60;
constexpr unsigned leastFunctionsToCompare = 60;

Features bringing(Rule cleanup) {
  switch (cleanup) {
  case Rule::ExtendedTemporary: return {References};
  case Rule::RangeTemporary: return {RangeTemporaries};
  case Rule::BindingTemporary: return {TupleBindings};
  case Rule::DelegatedObject: return {Delegation};
  case Rule::AggregateElement: return {Aggregates, Arrays, Lambdas};
  case Rule::ArrayElement: return {Arrays, ThrowingDestructors};
  case Rule::NewStorage:
  case Rule::DeleteStorage: return {New};
  case Rule::ExceptionStorage: return {Throws};
  case Rule::ExceptionObject:
  case Rule::CatchParameter: return {Handlers};
  case Rule::StaticGuard: return {Statics};
  case Rule::CalleeParameter: return {TrivialAbi};
  case Rule::CoroutineState: return {Coroutines};
  case Rule::DefaultMemberTemporary:
  case Rule::PrvalueAggregateExtension: return {DisputedLifetimes};
  default: return {};
  }
}

Features bringing(Departure exit) {
  switch (exit) {
  case Departure::Jump: return {Goto, Loops};
  case Departure::JumpBack: return {Goto};
  case Departure::DestructorThrows: return {ThrowingDestructors};
  case Departure::Destroy: return {Coroutines};
  default: return {};
  }
}

Features bringing(Construct construct) {
  switch (construct) {
  case Construct::Conditional: return {Conditionals};
  case Construct::Loop: return {Loops};
  case Construct::Try:
  case Construct::Handler: return {Handlers};
  default: return {};
  }
}

/// Of the functions in cases with a feature, or without it, the share that repeat a finding.
std::optional<double> repeatShare(std::span<const Steering::Outcome> outcomes, Feature feature,
                                  bool isPresent) {
  uint64_t functions = 0;
  uint64_t repeats = 0;
  for (const Steering::Outcome& outcome : outcomes)
    if (outcome.features.has(feature) == isPresent) {
      functions += outcome.functions;
      repeats += outcome.repeats;
    }
  if (functions < leastFunctionsToCompare)
    return std::nullopt;
  return double(repeats) / double(functions);
}

} // namespace

Steering::Steering(std::span<const core::Situation> covered, std::span<const Outcome> outcomes) {
  for (const core::Situation& gap : core::gapsIn(covered)) {
    Features& target = targets.emplace_back(bringing(gap.cleanup));
    target.add(bringing(gap.exit));
    target.add(bringing(gap.construct));
  }
  for (const core::RuleInfo& info : core::allRules())
    if (std::ranges::count(covered, info.rule, &core::Situation::cleanup) == 0 &&
        bringing(info.rule) != Features{})
      targets.insert(targets.end(), core::departureNames.size(), bringing(info.rule));
  for (const FeatureInfo& info : allFeatures()) {
    const std::optional<double> with = repeatShare(outcomes, info.feature, true);
    const std::optional<double> without = repeatShare(outcomes, info.feature, false);
    if (with && without && *with > 2 * *without + 0.05)
      percentAvoided.emplace_back(info.feature,
                                  std::min(unsigned(100 * (*with - *without)), mostPercentAvoided));
  }
}

CaseOptions Steering::steer(CaseOptions options) const {
  Random random(options.seed ^ 0x5555555555555555);
  if (!targets.empty() && random.percent(percentAimed))
    options.with.add(random.pick(targets));
  const Features wanted = withNeeds(options.with);
  for (const auto& [feature, percent] : percentAvoided)
    if (random.percent(percent) && !wanted.has(feature))
      options.without.add({feature});
  return options;
}

std::string_view featureNamesOf(std::string_view text) {
  return llvm::StringRef(text).split("// features: ").second.split('\n').first;
}

} // namespace unwindle::random
