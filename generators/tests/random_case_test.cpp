#include "generators/random_case.h"

#include <gmock/gmock.h>

#include <numeric>
#include <sstream>

namespace unwindle::generators {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::Each;
using testing::Ge;
using testing::HasSubstr;
using testing::Le;
using testing::Not;
using testing::StartsWith;

constexpr uint64_t seeds = 20;

struct Entry {
  std::string name;
  unsigned statements = 0;
};

bool isStatement(std::string_view line) {
  line.remove_prefix(line.find_first_not_of(' '));
  return !line.starts_with('}') && !line.ends_with(":;") && !line.ends_with(": {");
}

/// The definitions at file scope that are neither classes nor static.
std::vector<Entry> entriesOf(const std::string& text) {
  std::vector<Entry> entries;
  std::istringstream lines(text);
  bool inEntry = false;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(' ')) {
      if (inEntry && isStatement(line))
        ++entries.back().statements;
      continue;
    }
    inEntry = line.ends_with('{') && !line.starts_with("struct ") && !line.starts_with("static ");
    if (inEntry) {
      const size_t name = line.find(' ') + 1;
      entries.push_back({line.substr(name, line.find('(') - name)});
    }
  }
  return entries;
}

std::string manyCases(CaseOptions options) {
  std::string text;
  for (options.seed = 0; options.seed < seeds; ++options.seed)
    text += generateCase(options);
  return text;
}

uint64_t fingerprint(const std::string& text) {
  return std::accumulate(text.begin(), text.end(), uint64_t{0},
                         [](uint64_t hash, char letter) { return hash * 1000003 + letter; });
}

TEST(RandomCase, DependsOnTheSeedAlone) {
  const std::string first = generateCase({.seed = 1});
  EXPECT_NE(generateCase({.seed = 2}), first);
  EXPECT_EQ(generateCase({.seed = 1}), first);
}

// Changing a production changes these. Take new values only if a GCC build and a Clang build agree:
// they differ when one expression of the generator draws twice.
TEST(RandomCase, IsTheSameOnEveryMachine) {
  EXPECT_EQ(fingerprint(manyCases({})), 12743924286431202556U);
  EXPECT_EQ(fingerprint(manyCases({.exceptions = false})), 16908363486096039840U);
}

TEST(RandomCase, HasTheEntriesAskedFor) {
  for (const unsigned functions : {0U, 1U, 37U}) {
    const std::vector<Entry> entries = entriesOf(generateCase({.functions = functions}));
    ASSERT_EQ(entries.size(), functions);
    for (unsigned index = 0; index < functions; ++index)
      EXPECT_EQ(entries[index].name, "f" + std::to_string(index));
  }
}

TEST(RandomCase, MoreEntriesLeaveTheEarlierOnesAlone) {
  EXPECT_THAT(generateCase({.functions = 9}), StartsWith(generateCase({.functions = 4})));
}

TEST(RandomCase, EntriesHaveAboutTheStatementsAskedFor) {
  for (const unsigned statements : {0U, 1U, 10U, 30U, 200U}) {
    std::vector<unsigned> counts;
    for (const Entry& entry : entriesOf(manyCases({.functions = 5, .statements = statements})))
      counts.push_back(entry.statements);
    ASSERT_EQ(counts.size(), 5 * seeds);
    EXPECT_THAT(counts, Each(AllOf(Ge(statements), Le(statements + 6))));
  }
}

TEST(RandomCase, NeedsNoPreprocessor) { EXPECT_THAT(manyCases({}), Not(HasSubstr("#"))); }

TEST(RandomCase, WithoutExceptionsSaysSoAndUsesNone) {
  EXPECT_THAT(generateCase({.exceptions = false}), StartsWith("// flags: -fno-exceptions\n"));
  EXPECT_THAT(generateCase({}), Not(HasSubstr("// flags:")));
  const std::string text = manyCases({.exceptions = false});
  for (const char* keyword : {"try", "catch", "throw"})
    EXPECT_EQ(text.find(keyword), std::string::npos) << keyword;
}

TEST(RandomCase, DestructorsThrowOnlyWhenAllowed) {
  for (uint64_t seed = 0; seed < seeds; ++seed) {
    EXPECT_THAT(generateCase({.seed = seed}), HasSubstr("() noexcept(false)"));
    EXPECT_THAT(generateCase({.seed = seed, .throwingDestructors = false}),
                Not(HasSubstr("noexcept(false)")));
  }
}

TEST(RandomCase, UsesStructuredExceptionsOnlyWhenAsked) {
  std::string plain = manyCases({});
  std::string structured = manyCases({.structured = true});
  for (const char* construct :
       {"__try", "__finally", "__except", "__leave", "_abnormal_termination()", "_exception_code()",
        "? -1 :", "RaiseException(0x", "alignas(", "__builtin_alloca("}) {
    EXPECT_EQ(plain.find(construct), std::string::npos) << construct;
    EXPECT_NE(structured.find(construct), std::string::npos) << construct;
  }
  EXPECT_EQ(structured.find("*nowhere"), std::string::npos);
  EXPECT_NE(manyCases({.structured = true, .nullStores = true}).find("*nowhere"),
            std::string::npos);
}

TEST(RandomCase, UsesEveryConstruct) {
  const std::string text = manyCases({});
  for (const char* pattern : {R"(\} else \{)",
                              R"(for \()",
                              R"(while \([TC][0-9]+ o)",
                              R"(do \{)",
                              "default:",
                              "break;",
                              "continue;",
                              "goto skip",
                              "goto again",
                              "return o[0-9]+;",
                              "throw;",
                              "throw o[0-9]+;",
                              R"(\? throw )",
                              R"(catch \(\.\.\.\))",
                              R"(catch \(int)",
                              R"(catch \(T[0-9]+ e)",
                              R"(catch \(const T[0-9]+&)",
                              R"(& r[0-9]+ = C[0-9]+\([0-9]+\)\.m)",
                              "delete p",
                              R"(operator new\(decltype\(sizeof 0\)\) noexcept)",
                              "struct C[0-9]+ : [TC][0-9]+, ",
                              R"(\) noexcept \{)"})
    EXPECT_TRUE(testing::Value(text, ContainsRegex(pattern))) << pattern;
}

} // namespace
} // namespace unwindle::generators
