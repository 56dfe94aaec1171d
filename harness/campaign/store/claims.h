#pragma once

// What a campaign may say of all the programs of an enumeration. It rests on one verdict for each,
// so a gap, a doubt or a single fault keeps it to a smaller size.

#include "harness/campaign/schedule/case_source.h"
#include "harness/campaign/schedule/compiler_build.h"
#include "reports/records/claim.h"

namespace unwindle::campaign {

class Database;

/// Consecutive programs of one size that fared alike on one build.
struct ProgramRange {
  enum class Grade : uint8_t { Wrong, Run, Proved };
  exhaustive::Nesting first;
  uint64_t count;
  Grade grade;
};

/// From one compiler's results. A program that they leave unsettled is in no stretch.
std::vector<ProgramRange> programRangesOf(const CampaignCase& supplied,
                                          std::span<const records::Result> runs,
                                          std::span<const records::Result> proofs);

void recordProgramRanges(Database& database, Key build, const std::string& family,
                         std::span<const ProgramRange> programRanges);

/// For each family: the largest size that is proved, and a larger one that was only run.
std::vector<records::Claim> readClaims(Database& database, Key build, const std::string& compiler);

} // namespace unwindle::campaign
