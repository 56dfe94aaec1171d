#include "reports/render/unimplemented.h"

#include "reports/render/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace unwindle::render {

namespace {

constexpr std::string_view preamble = "ClangIR has not implemented: ";

} // namespace

std::string unimplemented(const std::string& feature) { return std::string(preamble) + feature; }

std::map<std::string, unsigned> tallyUnimplemented(std::span<const records::Result> results) {
  std::map<std::string, unsigned> tally;
  for (const records::Result& result : results)
    if (result.reason.starts_with(preamble))
      ++tally[printable(result.reason.substr(preamble.size()))];
  return tally;
}

std::string describeUnimplemented(std::span<const records::Result> results) {
  std::string table = tabulate(tallyUnimplemented(results));
  return table.empty() ? "" : "Not yet implemented in ClangIR:\n" + table;
}

} // namespace unwindle::render
