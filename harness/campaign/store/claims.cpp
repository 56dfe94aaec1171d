#include "harness/campaign/store/claims.h"

#include "harness/campaign/store/database.h"

#include <llvm/ADT/STLExtras.h>

namespace unwindle::campaign {

using records::Result;
using records::Verdict;
using Grade = ProgramRange::Grade;

namespace {

constexpr std::array gradeNames{"wrong", "run", "proved"};

Verdict verdictOn(const std::string& entry, std::span<const Result> results) {
  auto found = std::ranges::find(results, entry, &Result::entry);
  return found == results.end() ? Verdict::Inconclusive : found->verdict;
}

/// How many programs have the claim's next size, if the claim holds for every one.
std::optional<uint64_t> countIfAllHold(Database& database, Key build, const records::Claim& claim,
                                       unsigned size) {
  int64_t covered = 0;
  std::optional<int64_t> total;
  for (auto row = database.query("SELECT first, count, total, grade FROM stretches WHERE build = ? "
                                 "AND family = ? AND size = ? ORDER BY first",
                                 build, claim.family, size);
       row.executeStep();) {
    int64_t first = row.getColumn(0).getInt64();
    total = row.getColumn(2).getInt64();
    std::string grade = row.getColumn(3);
    if (grade == "wrong")
      return std::nullopt;
    if (first <= covered && (grade == "proved" || !claim.isProved))
      covered = std::max(covered, first + row.getColumn(1).getInt64());
  }
  return covered == total ? std::optional(covered) : std::nullopt;
}

records::Claim widest(Database& database, Key build, records::Claim claim) {
  for (unsigned size = 0; auto count = countIfAllHold(database, build, claim, size); ++size) {
    claim.size = size;
    claim.programs += *count;
  }
  return claim;
}

} // namespace

std::vector<ProgramRange> programRangesOf(const CampaignCase& supplied,
                                          std::span<const Result> runs,
                                          std::span<const Result> proofs) {
  std::vector<ProgramRange> programRanges;
  for (const exhaustive::Nesting& program : supplied.nestings) {
    Verdict run = verdictOn(program.entry(), runs);
    Verdict proof = verdictOn(program.entry(), proofs);
    bool isWrong = records::blamesCompiler(run) || records::blamesCompiler(proof);
    if (!isWrong && run != Verdict::Agrees)
      continue;
    Grade grade = isWrong ? Grade::Wrong : proof == Verdict::Agrees ? Grade::Proved : Grade::Run;
    ProgramRange* last = programRanges.empty() ? nullptr : &programRanges.back();
    if (last && last->grade == grade && last->first.size == program.size &&
        last->first.index + last->count == program.index)
      ++last->count;
    else
      programRanges.push_back({program, 1, grade});
  }
  return programRanges;
}

void recordProgramRanges(Database& database, Key build, const std::string& family,
                         std::span<const ProgramRange> programRanges) {
  for (const auto& [first, count, grade] : programRanges)
    database.change("INSERT OR IGNORE INTO stretches VALUES (?, ?, ?, ?, ?, ?, ?)", build, family,
                    first.size, static_cast<int64_t>(first.index), static_cast<int64_t>(count),
                    gradeNames[static_cast<size_t>(grade)], static_cast<int64_t>(first.total));
}

std::vector<records::Claim> readClaims(Database& database, Key build, const std::string& compiler) {
  std::vector<records::Claim> claims;

  for (auto row = database.query(
           "SELECT DISTINCT family FROM stretches WHERE build = ? ORDER BY family", build);
       row.executeStep();) {
    unsigned claimed = 0;
    for (bool isProved : {true, false})
      if (records::Claim claim = widest(
              database, build,
              {.compiler = compiler, .family = row.getColumn(0).getString(), .isProved = isProved});
          claim.size > claimed) {
        claimed = claim.size;
        claims.push_back(std::move(claim));
      }
  }
  return claims;
}

} // namespace unwindle::campaign
