#include "generators/random/steering.h"

#include <gmock/gmock.h>

namespace unwindle::generators {
namespace {

using core::Construct;
using core::Departure;
using core::Rule;

/// Of a thousand seeds.
unsigned casesWith(random::Features features, const random::Steering& steering,
                   random::CaseOptions options = {}) {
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
  const random::Features needed{random::Feature::Delegation, random::Feature::Conditionals};
  EXPECT_EQ(casesWith(needed, {covered, {}}), casesWith(needed, {}));
  covered.push_back({Rule::DelegatedObject, Departure::Terminate, Construct::Conditional});
  covered.push_back({Rule::Temporary, Departure::Exception, Construct::Conditional});
  EXPECT_GT(casesWith(needed, {covered, {}}), 2 * casesWith(needed, {}));
  EXPECT_EQ(casesWith(needed, {covered, {}}, {.without = {random::Feature::Delegation}}), 0);
}

TEST(Steering, AimsAtACleanupThatHasNeverRun) {
  std::vector<core::Situation> covered = everyCleanup();
  std::erase_if(covered, [](const auto& each) { return each.cleanup == Rule::StaticGuard; });
  EXPECT_GT(casesWith({random::Feature::Statics}, {covered, {}}),
            2 * casesWith({random::Feature::Statics}, {}));
}

TEST(Steering, AvoidsWhatOnlyRepeatsButNeverGivesItUp) {
  std::vector<random::Steering::Outcome> outcomes;
  for (uint64_t seed = 0; seed < 512; ++seed) {
    const random::Features features = random::drawFeatures({.seed = seed});
    outcomes.push_back({features, 20, features.has(random::Feature::Lambdas) ? 18U : 0U});
  }
  const random::Steering steering(everyCleanup(), outcomes);
  const unsigned usual = casesWith({random::Feature::Lambdas}, {});
  EXPECT_THAT(casesWith({random::Feature::Lambdas}, steering),
              testing::AllOf(testing::Lt(usual / 2), testing::Gt(usual / 4)));
  EXPECT_EQ(casesWith({random::Feature::Lambdas}, steering, {.with = {random::Feature::Lambdas}}),
            1000);
  EXPECT_GT(casesWith({random::Feature::Switch}, steering),
            casesWith({random::Feature::Switch}, {}) * 9 / 10);
}

} // namespace
} // namespace unwindle::generators
