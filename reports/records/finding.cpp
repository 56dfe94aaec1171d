#include "reports/records/finding.h"

#include <algorithm>

namespace unwindle::records {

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

} // namespace unwindle::records
