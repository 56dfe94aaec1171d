#include "harness/campaign/schedule/time_budget.h"

namespace unwindle::campaign {

using TriageTask = Store::TriageTask;

constexpr Seconds leastOvertime{20};
// The quick reductions go first, and one that ends at another fault brings the next of its kind.
constexpr double allowanceForSlowOnes = 1.5;

std::optional<Seconds> TimeBudget::timeForTriage(Seconds spent) const {
  if (!limit)
    return std::nullopt;
  return *limit + std::max(leastOvertime, *limit / 20) - spent;
}

// A fault that looks known counts too: only its reduction shows whether it is.
bool TimeBudget::isSwamped(std::span<const TriageTask> tasks, Seconds spent,
                           unsigned threads) const {
  // The first cases bring a backlog, and a run that stopped for it would find little.
  if (!limit || reductionsDone == 0 || spent < *limit / 3)
    return false;
  Seconds needed =
      reductionTime / reductionsDone * std::ranges::count_if(tasks, [](const TriageTask& task) {
        return task.kind == TriageTask::Kind::Reduce && task.isFirstOfItsKind;
      });
  return spent + needed * allowanceForSlowOnes / threads > *limit;
}

// Triage gets half of the time at most, or a compiler with many bugs would see few cases. The first
// reduction of each bucket gets two thirds, and the overtime. What looks like a known bug gets a
// fifth. The rest wait for the next run.
bool TimeBudget::isDue(const TriageTask& task, Seconds spent, bool mayWait) const {
  if (task.kind == TriageTask::Kind::Replay)
    return true;
  if (isOutOfTime(spent))
    return task.isFirstOfItsKind && timeForTriage(spent) > Seconds(0);
  double share = task.mayBeKnown ? 0.25 : task.isFirstOfItsKind ? 2 : 1;
  return !mayWait || triageTime < caseTime * share;
}

} // namespace unwindle::campaign
