#include "reports/render/json.h"
#include "reports/render/terminal.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

#include <random>

namespace unwindle::reports {
namespace {

using Tokens = std::vector<std::string>;
using testing::HasSubstr;

std::string withoutGaps(const std::string& line) {
  llvm::SmallVector<llvm::StringRef> tokens;
  llvm::SplitString(line, tokens);
  return llvm::join(tokens, " ");
}

TEST(Align, PutsEqualTokensAboveEachOther) {
  auto [expected, observed] =
      render::align(Tokens{"T(2)", "throw", "~A()", "escapes"}, Tokens{"T(2)", "throw", "escapes"});
  EXPECT_EQ(expected, "T(2) throw ~A() escapes");
  EXPECT_EQ(observed, "T(2) throw      escapes");
}

TEST(Align, KeepsEveryTokenOfAShortTrace) {
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    std::array<Tokens, 2> traces;
    for (Tokens& trace : traces)
      for (unsigned length = random() % 7; trace.size() < length;)
        trace.emplace_back(1 + (random() % 3), 'a' + (random() % 2));
    auto [expected, observed] = render::align(traces[0], traces[1]);
    EXPECT_EQ(withoutGaps(expected), llvm::join(traces[0], " "));
    EXPECT_EQ(withoutGaps(observed), llvm::join(traces[1], " "));
  }
}

TEST(Align, CutsALongTraceDownToItsDifference) {
  Tokens expected(1000, "same");
  Tokens observed = expected;
  observed[500] = "other";
  auto [upper, lower] = render::align(expected, observed);
  EXPECT_LT(upper.size(), 160);
  EXPECT_THAT(lower, testing::AllOf(testing::StartsWith("... "), HasSubstr("other"),
                                    testing::EndsWith("...")));
}

TEST(Reports, HostileTextStaysText) {
  std::string hostile = "\"\x1b[2J\xc2\x9b\xff{}";
  std::vector<records::Result> results{{.file = hostile,
                                        .entry = hostile,
                                        .compiler = hostile,
                                        .verdict = records::Verdict::Miscompiled,
                                        .reason = hostile,
                                        .compilerOutput = hostile,
                                        .differences = {{.summary = hostile,
                                                         .location = {1, 2},
                                                         .sourceLine = hostile,
                                                         .expected = {hostile}}}}};
  std::string text = render::describe(results);
  EXPECT_EQ(text.find_first_of("\x1b\x9b\xff"), std::string::npos) << text;
  llvm::json::Value json = llvm::cantFail(llvm::json::parse(render::toJson(results)));
  EXPECT_EQ(json.getAsObject()->getArray("results")->front().getAsObject()->getString("entry"),
            "\"\x1b[2J\xc2\x9b\xef\xbf\xbd{}");
}

TEST(Reports, TheExitCodeIsThatOfTheWorstVerdict) {
  using enum records::Verdict;
  auto codeFor = [](std::initializer_list<records::Verdict> verdicts) {
    std::vector<records::Result> results;
    for (records::Verdict verdict : verdicts)
      results.push_back({.verdict = verdict});
    return exitCodeFor(results);
  };
  EXPECT_EQ(codeFor({Agrees, Agrees}), records::ExitCode::Right);
  for (records::Verdict verdict : {Unsupported, Inconclusive})
    EXPECT_EQ(codeFor({Agrees, verdict}), records::ExitCode::NotSettled);
  for (records::Verdict verdict : {Miscompiled, CompilerCrash, Rejected})
    EXPECT_EQ(codeFor({Unsupported, verdict}), records::ExitCode::CompilerWrong);
  EXPECT_EQ(codeFor({}), records::ExitCode::NotSettled);
}

} // namespace
} // namespace unwindle::reports
