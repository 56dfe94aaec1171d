#include "reports/render/unimplemented.h"

#include "reports/render/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace unwindle::render {

std::string unimplemented(const std::string& feature) {
  return "ClangIR has not implemented: " + feature;
}

std::map<std::string, unsigned> tallyUnimplemented(std::span<const records::Result> results) {
  std::map<std::string, unsigned> tally;
  for (const records::Result& result : results)
    if (!result.unimplementedFeature.empty())
      ++tally[printable(result.unimplementedFeature)];
  return tally;
}

std::string describeUnimplemented(std::span<const records::Result> results) {
  std::string table = tabulate(tallyUnimplemented(results));
  return table.empty() ? "" : "Not yet implemented in ClangIR:\n" + table;
}

} // namespace unwindle::render
