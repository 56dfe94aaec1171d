// docs/semantics.md holds the tables of rules.cpp. UNWINDLE_WRITE_DOCS=1 brings it up to date.

#include "oracle/core/rules.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <fstream>
#include <sstream>

namespace unwindle::core {
namespace {

std::string_view wordsFor(Basis basis) {
  switch (basis) {
  case Basis::Firm: return "firm";
  case Basis::OpenAmongTemporaries: return "firm; open order";
  case Basis::OpenTiming: return "firm; open time";
  case Basis::Unsettled: break;
  }
  return "unsettled";
}

std::string ruleTable() {
  std::string table = "| Rule | Clause | Basis | What it demands |\n|---|---|---|---|\n";
  for (const RuleInfo& rule : allRules())
    table += fmt::format("| `{}` | {} | {} | {} |\n", rule.name, rule.clause, wordsFor(rule.basis),
                         rule.sentence);
  return table;
}

std::string latitudeTable() {
  std::string table = "| Choice | Clause | What it allows |\n|---|---|---|\n";
  for (const LatitudeInfo& latitude : allLatitudes())
    table += fmt::format("| `{}` | {} | {} |\n", latitude.name, latitude.clause, latitude.sentence);
  return table;
}

TEST(Rules, TheDocsHoldTheTables) {
  const char* path = UNWINDLE_SOURCE_DIR "/docs/semantics.md";
  std::stringstream file;
  file << std::ifstream(path).rdbuf();
  std::string current = file.str();
  for (const std::string& table : {ruleTable(), latitudeTable()}) {
    size_t begin = current.find(table.substr(0, table.find('\n')));
    ASSERT_NE(begin, std::string::npos);
    current.replace(begin, current.find("\n\n", begin) + 1 - begin, table);
  }
  if (std::getenv("UNWINDLE_WRITE_DOCS"))
    std::ofstream(path) << current;
  EXPECT_EQ(file.str(), current);
}

} // namespace
} // namespace unwindle::core
