#include "harness/campaign/schedule/time_budget.h"

#include <gmock/gmock.h>

namespace unwindle::harness {
namespace {

using TriageTask = campaign::Store::TriageTask;

const TriageTask first{TriageTask::Kind::Reduce};
const TriageTask second{.kind = TriageTask::Kind::Reduce, .isFirstOfItsKind = false};
const TriageTask known{.kind = TriageTask::Kind::Reduce, .mayBeKnown = true};

TEST(TimeBudget, NewCasesStopWhenFirstReductionsWouldTakeTheRestOfTheTime) {
  campaign::TimeBudget timeBudget{.limit = campaign::Seconds(600),
                                  .reductionTime = campaign::Seconds(100),
                                  .reductionsDone = 15};
  for (const TriageTask& task : {first, known}) {
    std::vector backlog(50, task);
    EXPECT_FALSE(timeBudget.isSwamped(backlog, campaign::Seconds(340), 2));
    EXPECT_TRUE(timeBudget.isSwamped(backlog, campaign::Seconds(360), 2));
    EXPECT_TRUE(timeBudget.isSwamped(backlog, campaign::Seconds(210), 1));
    EXPECT_FALSE(timeBudget.isSwamped(backlog, campaign::Seconds(190), 1));
  }
  EXPECT_FALSE(timeBudget.isSwamped(std::vector(500, second), campaign::Seconds(500), 1));
  timeBudget.limit.reset();
  EXPECT_FALSE(timeBudget.isSwamped(std::vector(500, first), campaign::Seconds(500), 1));
}

TEST(TimeBudget, EachKindOfTaskHasItsShare) {
  auto dueAfter = [](double triageSeconds, double spent, bool mayWait = true) {
    campaign::TimeBudget timeBudget{campaign::Seconds(600), campaign::Seconds(100),
                                    campaign::Seconds(triageSeconds)};
    return std::array{timeBudget.isDue(first, campaign::Seconds(spent), mayWait),
                      timeBudget.isDue(second, campaign::Seconds(spent), mayWait),
                      timeBudget.isDue(known, campaign::Seconds(spent), mayWait)};
  };
  EXPECT_EQ(dueAfter(20, 300), (std::array{true, true, true}));
  EXPECT_EQ(dueAfter(50, 300), (std::array{true, true, false}));
  EXPECT_EQ(dueAfter(150, 300), (std::array{true, false, false}));
  EXPECT_EQ(dueAfter(250, 300), (std::array{false, false, false}));
  EXPECT_EQ(dueAfter(250, 300, false), (std::array{true, true, true}));
  EXPECT_EQ(dueAfter(250, 620), (std::array{true, false, true}));
  EXPECT_EQ(dueAfter(250, 640), (std::array{false, false, false}));
}

} // namespace
} // namespace unwindle::harness
