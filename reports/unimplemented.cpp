#include "reports/unimplemented.h"

#include "reports/terminal.h"

#include <fmt/format.h>

#include <algorithm>

namespace unwindle::reports {

namespace {

constexpr std::string_view preamble = "ClangIR has not implemented: ";

} // namespace

std::string unimplemented(const std::string& feature) { return std::string(preamble) + feature; }

std::map<std::string, unsigned> tallyUnimplemented(std::span<const Result> results) {
  std::map<std::string, unsigned> tally;
  for (const Result& result : results)
    if (result.reason.starts_with(preamble))
      ++tally[printable(result.reason.substr(preamble.size()))];
  return tally;
}

std::string describeUnimplemented(std::span<const Result> results) {
  std::multimap<unsigned, std::string, std::greater<>> byCount;
  for (const auto& [feature, count] : tallyUnimplemented(results))
    byCount.emplace(count, feature);
  std::string text = byCount.empty() ? "" : "Not yet implemented in ClangIR:\n";
  for (const auto& [count, feature] : byCount)
    text += fmt::format("{:>6}  {}\n", count, feature);
  return text;
}

} // namespace unwindle::reports
