#pragma once

// How a run divides its time between new cases and triage.

#include "harness/campaign/store/store.h"

namespace unwindle::campaign {

struct TimeBudget {
  std::optional<Seconds> limit;
  Seconds caseTime = {};
  Seconds triageTime = {};
  Seconds reductionTime = {}; ///< The other tasks are quick.
  unsigned reductionsDone = 0;

  bool isOutOfTime(Seconds spent) const { return limit && spent >= *limit; }
  /// What is left of the time, and of the little more that triage gets.
  std::optional<Seconds> timeForTriage(Seconds spent) const;
  /// Whether the first reductions of their kinds would take all the time that is left. More cases
  /// would then only add findings that nobody can read.
  bool isSwamped(std::span<const Store::TriageTask> tasks, Seconds spent, unsigned threads) const;
  /// `mayWait` says that a case may be checked in its place.
  bool isDue(const Store::TriageTask& task, Seconds spent, bool mayWait) const;
};

} // namespace unwindle::campaign
