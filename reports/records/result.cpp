#include "reports/records/result.h"

#include <algorithm>

namespace unwindle::records {

std::string_view nameOf(Verdict verdict) {
  switch (verdict) {
  case Verdict::Agrees: return "agrees";
  case Verdict::Miscompiled: return "miscompiled";
  case Verdict::CompilerCrash: return "compiler-crash";
  case Verdict::Rejected: return "rejected";
  case Verdict::Unsupported: return "unsupported";
  case Verdict::Inconclusive: break;
  }
  return "inconclusive";
}

bool blamesCompiler(Verdict verdict) {
  return verdict == Verdict::Miscompiled || verdict == Verdict::CompilerCrash ||
         verdict == Verdict::Rejected;
}

void Result::withdrawBlame(const std::string& why) {
  reason = why;
  verdict = Verdict::Inconclusive;
  for (Difference& difference : differences)
    difference.settled = false;
}

ExitCode exitCodeFor(std::span<const Result> results) {
  if (std::ranges::any_of(results, &Result::isFault))
    return ExitCode::CompilerWrong;
  bool allAgree = std::ranges::all_of(results, [](const Result& result) {
    return result.comparison ? result.comparison->change != Comparison::Change::NotSettled
                             : result.verdict == Verdict::Agrees;
  });
  return allAgree && !results.empty() ? ExitCode::Right : ExitCode::NotSettled;
}

} // namespace unwindle::records
