#include "reports/finding.h"

#include "reports/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace unwindle::reports {

std::string_view nameOf(Standing::State state) {
  static constexpr std::string_view names[] = {"fails", "returned", "fixed", "right",
                                               "not-settled"};
  return names[static_cast<size_t>(state)];
}

std::string_view nameOf(Finding::Status status) {
  static constexpr std::string_view names[] = {"returned", "new",   "flaky",     "not-settled",
                                               "known",    "fixed", "not-tested"};
  return names[static_cast<size_t>(status)];
}

std::vector<std::string> Finding::signatures() const {
  std::vector<std::string> all{signature};
  for (const Variant& variant : variants)
    all.push_back(variant.signature);
  return all;
}

std::string headlineOf(const Finding& finding) {
  if (!finding.title.empty())
    return finding.title;
  const Result& example = finding.example;
  if (!example.differences.empty())
    return example.differences[0].summary;
  if (example.entry == wholeFile)
    return "the compiler crashes";
  return example.verdict == Verdict::CompilerCrash ? "the compiler crashes on a valid program"
                                                   : "a valid program is rejected";
}

ExitCode exitCodeFor(const Campaign& campaign) {
  auto worst = Finding::Status::NotTested;
  for (const Finding& finding : campaign.findings)
    worst = std::min(worst, finding.status);
  if (worst <= Finding::Status::New)
    return ExitCode::CompilerWrong;
  bool isSettled = worst > Finding::Status::NotSettled && campaign.poorlyTested.empty() &&
                   campaign.functions != 0 && !campaign.wasInterrupted;
  return isSettled ? ExitCode::Right : ExitCode::NotSettled;
}

std::string tallyOf(const Campaign& campaign) {
  std::map<Finding::Status, unsigned> tally;
  for (const Finding& finding : campaign.findings)
    ++tally[finding.status];
  return fmt::format("{}, {} and {}{} in {:.0f} s", counted(campaign.functions, "function"),
                     counted(campaign.paths, "path"), counted(campaign.findings.size(), "finding"),
                     tally.empty() ? "" : fmt::format(" ({})", listTally(tally)), campaign.seconds);
}

} // namespace unwindle::reports
