#include "generators/steering.h"

#include <gmock/gmock.h>

namespace unwindle::generators {
namespace {

using core::Construct;
using core::Departure;
using core::Rule;

/// Of a thousand seeds.
unsigned casesWith(Features features, const Steering& steering, CaseOptions options = {}) {
  unsigned count = 0;
  for (options.seed = 0; options.seed < 1000; ++options.seed)
    count += drawFeatures(steering.steer(options)).hasAll(features) ? 1 : 0;
  return count;
}

/// Every kind of cleanup has run, so only gaps are left to aim at.
std::vector<core::Situation> everyCleanup() {
  std::vector<core::Situation> covered;
  for (const core::RuleInfo& info : core::allRules())
    covered.push_back({info.rule, Departure::Exception, Construct::Function});
  return covered;
}

TEST(Steering, AimsAtAGap) {
  std::vector<core::Situation> covered = everyCleanup();
  const Features needed{Feature::Delegation, Feature::Conditionals};
  EXPECT_EQ(casesWith(needed, {covered, {}}), casesWith(needed, {}));
  covered.push_back({Rule::DelegatedObject, Departure::Terminate, Construct::Conditional});
  covered.push_back({Rule::Temporary, Departure::Exception, Construct::Conditional});
  EXPECT_GT(casesWith(needed, {covered, {}}), 2 * casesWith(needed, {}));
  EXPECT_EQ(casesWith(needed, {covered, {}}, {.without = {Feature::Delegation}}), 0);
}

TEST(Steering, AimsAtACleanupThatHasNeverRun) {
  std::vector<core::Situation> covered = everyCleanup();
  std::erase_if(covered, [](const auto& each) { return each.cleanup == Rule::StaticGuard; });
  EXPECT_GT(casesWith({Feature::Statics}, {covered, {}}), 2 * casesWith({Feature::Statics}, {}));
}

TEST(Steering, AvoidsWhatOnlyRepeatsButNeverGivesItUp) {
  std::vector<Steering::Outcome> outcomes;
  for (uint64_t seed = 0; seed < 512; ++seed) {
    const Features features = drawFeatures({.seed = seed});
    outcomes.push_back({features, 20, features.has(Feature::Lambdas) ? 18U : 0U});
  }
  const Steering steering(everyCleanup(), outcomes);
  const unsigned usual = casesWith({Feature::Lambdas}, {});
  EXPECT_THAT(casesWith({Feature::Lambdas}, steering),
              testing::AllOf(testing::Lt(usual / 2), testing::Gt(usual / 4)));
  EXPECT_EQ(casesWith({Feature::Lambdas}, steering, {.with = {Feature::Lambdas}}), 1000);
  EXPECT_GT(casesWith({Feature::Switch}, steering), casesWith({Feature::Switch}, {}) * 9 / 10);
}

} // namespace
} // namespace unwindle::generators
