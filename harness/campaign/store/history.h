#pragma once

// What a campaign's cases had and covered: for reports, and to steer its later cases.

#include "generators/random/steering.h"
#include "harness/campaign/schedule/work.h"
#include "harness/campaign/store/database.h"
#include "reports/records/finding.h"

namespace unwindle::campaign {

void recordHistory(Database& database, Key caseId, const JobSummary& summary);
records::Coverage readCoverage(Database& database);

/// How many of a run's first cases steer the one at this index. They are at most half of those
/// before it, so that any number of jobs give the same cases and seldom wait.
uint64_t horizonOf(uint64_t index);
random::Steering steeringFrom(Database& database, uint64_t firstSeed, uint64_t count);

} // namespace unwindle::campaign
