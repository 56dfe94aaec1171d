#include "generators/random/random_case.h"
#include "oracle/input_error.h"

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
    inEntry = line.ends_with('{') && testing::Value(line, ContainsRegex("^[a-zT0-9]+ f[0-9]+\\("));
    if (inEntry) {
      const size_t name = line.find(' ') + 1;
      entries.push_back({line.substr(name, line.find('(') - name)});
    }
  }
  return entries;
}

std::string manyCases(random::CaseOptions options, uint64_t count = seeds) {
  std::string text;
  for (options.seed = 0; options.seed < count; ++options.seed)
    text += generateCase(options);
  return text;
}

uint64_t fingerprint(const std::string& text) {
  return std::accumulate(text.begin(), text.end(), uint64_t{0},
                         [](uint64_t hash, char letter) { return hash * 1000003 + letter; });
}

TEST(RandomCase, DependsOnTheSeedAlone) {
  const std::string first = random::generateCase({.seed = 1});
  EXPECT_NE(random::generateCase({.seed = 2}), first);
  EXPECT_EQ(random::generateCase({.seed = 1}), first);
}

// Changing a production changes these. Take new values only if a GCC build and a Clang build agree:
// they differ when one expression of the generator draws twice.
TEST(RandomCase, IsTheSameOnEveryMachine) {
  EXPECT_EQ(fingerprint(manyCases({})), 8563769911447318541U);
  EXPECT_EQ(fingerprint(manyCases({.exceptions = false})), 18102653294516643973U);
}

TEST(RandomCase, HasTheEntriesAskedFor) {
  for (const unsigned functions : {0U, 1U, 37U}) {
    const std::vector<Entry> entries = entriesOf(random::generateCase({.functions = functions}));
    ASSERT_EQ(entries.size(), functions);
    for (unsigned index = 0; index < functions; ++index)
      EXPECT_EQ(entries[index].name, "f" + std::to_string(index));
  }
}

TEST(RandomCase, MoreEntriesLeaveTheEarlierOnesAlone) {
  EXPECT_THAT(random::generateCase({.functions = 9}),
              StartsWith(random::generateCase({.functions = 4})));
}

TEST(RandomCase, EntriesHaveAboutTheStatementsAskedFor) {
  for (const unsigned statements : {0U, 1U, 10U, 30U, 200U}) {
    std::vector<unsigned> counts;
    for (const Entry& entry : entriesOf(manyCases(
             {.functions = 5, .statements = statements, .without = {random::Feature::Templates}})))
      counts.push_back(entry.statements);
    ASSERT_EQ(counts.size(), 5 * seeds);
    EXPECT_THAT(counts, Each(AllOf(Ge(statements), Le(statements + 10))));
  }
}

TEST(RandomCase, WithoutExceptionsSaysSoAndUsesNone) {
  EXPECT_THAT(random::generateCase({.exceptions = false}),
              StartsWith("// flags: -fno-exceptions\n"));
  EXPECT_THAT(random::generateCase({}), Not(HasSubstr("-fno-exceptions")));
  const std::string text = manyCases({.exceptions = false});
  for (const char* keyword : {"try {", "catch (", "throw ", "throw;"})
    EXPECT_EQ(text.find(keyword), std::string::npos) << keyword;
}

TEST(RandomCase, DestructorsThrowOnlyWhenAllowed) {
  for (uint64_t seed = 0; seed < seeds; ++seed) {
    EXPECT_THAT(
        random::generateCase({.seed = seed, .with = {random::Feature::ThrowingDestructors}}),
        HasSubstr("() noexcept(false)"));
    EXPECT_THAT(random::generateCase({.seed = seed, .throwingDestructors = false}),
                Not(HasSubstr("noexcept(false)")));
  }
}

TEST(RandomCase, UsesStructuredExceptionsOnlyWhenAsked) {
  std::string plain = manyCases({});
  // Few files have odd frames.
  std::string structured = manyCases({.structured = true}, 3 * seeds);
  for (const char* construct :
       {"__try", "__finally", "__except", "__leave", "_abnormal_termination()", "_exception_code()",
        "? -1 :", "RaiseException(0x", "alignas(64", "__builtin_alloca("}) {
    EXPECT_EQ(plain.find(construct), std::string::npos) << construct;
    EXPECT_NE(structured.find(construct), std::string::npos) << construct;
  }
  EXPECT_EQ(structured.find("*nowhere"), std::string::npos);
  EXPECT_NE(manyCases({.structured = true, .nullStores = true}).find("*nowhere"),
            std::string::npos);
}

TEST(RandomCase, HasAFeatureWhenAskedAndNeverWhenRefused) {
  using enum random::Feature;
  const std::map<random::Feature, const char*> signs{
      {Loops, R"(while \()"},
      {Switch, "default:"},
      {Guards, "Restore k[0-9]+"},
      {Goto, "goto again"},
      {Handlers, R"(catch \(T[0-9]+ e)"},
      {Throws, "throw o[0-9]+"},
      {Conditionals, R"( \? throw )"},
      {References, "&& r[0-9]+ = "},
      {New, "delete p"},
      {ThrowingDestructors, R"(noexcept\(false\))"},
      {LiveValues, "double d[0-9]+ = gauge"},
      {Conversions, R"(  T[0-9]+\(int\))"},
      {Aggregates, R"(A[0-9]+\{[0-9])"},
      {ReferenceMembers, "& m[0-9]"},
      {DefaultMembers, R"(struct A[^}]* m[0-9] = )"},
      {DisputedLifetimes, "features:.* disputed-lifetimes"},
      {Designators, R"(\{\.value = )"},
      {ParenthesisedAggregates, R"([ (]A[0-9]+\([0-9])"},
      {Arrays, R"( o[0-9]+\[2\]\[2\])"},
      {ArrayNew, R"(delete\[\] p)"},
      {BadArrayLengths, R"( \+ -1\])"},
      {InitializerLists, "> l[0-9]+ = "},
      {DefaultArguments, R"(use[0-9]+\(int, [^;]* = )"},
      {Lambdas, R"(\[&, c[0-9]+ = )"},
      {Bindings, R"(auto \[x)"},
      {TupleBindings, "tuple_size"},
      {Unions, "union "},
      {RangeFor, " e[0-9]+ : [TC]"},
      {RangeTemporaries, R"(-std=c\+\+2b)"},
      {Statics, "static [TCA][0-9]+ s[0-9]"},
      {ThreadLocals, "thread_local "},
      {Globals, "global0"},
      {Consteval, R"(fixed\([0-9])"},
      {PlacementNew, R"(::new \(s)"},
      {DestroyingDelete, "destroying_delete_t"},
      {VirtualBases, "[:,] virtual T"},
      {VirtualFunctions, R"(\.act\([0-9])"},
      {Delegation, R"(, tag\)\))"},
      {InheritedConstructors, "using [TC][0-9]+::"},
      {FunctionTryBlocks, R"(\) try \{)"},
      {Templates, "return body[0-9]+<"},
      {IndirectCalls, R"(Pointer\([0-9])"},
      {MemberPointers, R"(\.\*&)"},
      {TrivialAbi, "trivial_abi"},
      {ThrownPointers, R"(catch \(const [TCA][0-9]+\*)"},
      {ExceptionLibrary, "rethrow_exception"},
      {Elvis, R"( \?: )"},
      {CleanupAttribute, R"(cleanup\(tidy\))"},
      {StatementExpressions, R"(; \}\)[^(])"},
      {IndirectGoto, R"(goto \*)"},
      {Coroutines, R"(\(co_await wait)"}};
  for (const random::FeatureInfo& info : random::allFeatures()) {
    const auto shows = [&](random::CaseOptions options) {
      options.functions = 4;
      if (info.feature == StatementExpressions)
        options.without.add({Lambdas});
      return testing::Value(manyCases(options), ContainsRegex(signs.at(info.feature)));
    };
    EXPECT_TRUE(shows({.with = {info.feature}})) << info.name;
    EXPECT_FALSE(shows({.with = {info.feature}, .without = {info.feature}})) << info.name;
  }
}

TEST(Features, EachCaseDrawsItsOwnAndHasWhatTheyNeed) {
  std::set<random::Features> drawn;
  for (uint64_t seed = 0; seed < 200; ++seed) {
    const random::Features features =
        random::drawFeatures({.seed = seed, .without = {random::Feature::Aggregates}});
    drawn.insert(features);
    EXPECT_EQ(withNeeds(features), features);
    EXPECT_FALSE(
        features.hasAny({random::Feature::Designators, random::Feature::StatementExpressions}));
    EXPECT_EQ(random::parseFeatures(printFeatures(features)), features);
  }
  EXPECT_EQ(drawn.size(), 200);
  EXPECT_THAT([] { random::parseFeatures("loops,lambda"); },
              testing::ThrowsMessage<InputError>(HasSubstr("'lambda' is not a feature")));
}

} // namespace
} // namespace unwindle::generators
