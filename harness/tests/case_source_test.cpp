#include "harness/campaign/schedule/case_source.h"
#include "harness/tests/fake_compiler.h"
#include "harness/tests/shell.h"
#include "oracle/input_error.h"

#include <fmt/format.h>

namespace unwindle::harness {
namespace {

using records::Result;
using records::Verdict;
using system::Outcome;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::Not;

TEST(CaseSource, GivesEachGeneratorItsShareOfSeeds) {
  auto mutatedSeeds = [](const std::string& settings) {
    campaign::CaseSource caseSource(campaign::parseSettings({"u.toml", settings}));
    std::vector<uint64_t> seeds;
    for (uint64_t seed = 0; seed < 20; ++seed)
      if (caseSource.caseFor({.seed = seed, .functions = 1, .statements = 1}).parents)
        seeds.push_back(seed);
    return seeds;
  };
  EXPECT_THAT(mutatedSeeds(""), ElementsAre(19));
  EXPECT_THAT(mutatedSeeds("[generators]\nrandom = 9"), ElementsAre(9, 19));
  EXPECT_THAT(mutatedSeeds("[generators]\nmutation = 0"), ElementsAre());
  EXPECT_THROW(mutatedSeeds("[generators]\nmutation = 0\nrandom = 0"), InputError);
}

TEST(CaseSource, ACustomGeneratorReplacesTheOthers) {
  campaign::Settings settings;
  settings.sources.custom = [](const random::CaseOptions& options) {
    return std::to_string(options.seed);
  };
  EXPECT_EQ(campaign::CaseSource(settings).caseFor({19}).source.text, "19");
  EXPECT_TRUE(campaign::CaseSource(settings).withShares({7}).exceptions);
}

TEST(CaseSource, AMutantCountsOnlyIfItIsSettledAndItsParentsAreRight) {
  campaign::CampaignCase supplied{};
  supplied.parents = {{"news", {"good"}},
                      {"heir", {"good", "bad"}},
                      {"fine", {"good"}},
                      {"refused", {"good"}},
                      {"doubtful", {"good"}}};
  EXPECT_THAT(supplied.admit({{.entry = "good"},
                              {.entry = "bad", .verdict = Verdict::Miscompiled},
                              {.entry = "news", .verdict = Verdict::Miscompiled},
                              {.entry = "heir", .verdict = Verdict::Miscompiled},
                              {.entry = "fine"},
                              {.entry = "refused", .verdict = Verdict::Rejected},
                              {.entry = "doubtful", .verdict = Verdict::Inconclusive}}),
              ElementsAre(Field(&Result::entry, "news"), Field(&Result::entry, "fine")));
}

using Exhaustive = Shell;

TEST_F(Exhaustive, ClaimsOnlyWhatEveryProgramHasShown) {
  std::string fuzz = "unwindle fuzz -c clang++-22 --exhaustive 2 --paths 8 ";
  EXPECT_THAT(shell(fuzz + "--prove --functions 40 -o first").output,
              HasSubstr("right for all programs up to size 1 (7 programs"));
  EXPECT_THAT(shell(fuzz + "--seed 2 --functions 60 -o rest").output, Not(HasSubstr("up to size")));
  EXPECT_THAT(shell("unwindle merge first rest -o all").output,
              testing::AllOf(HasSubstr("right for all programs up to size 1 "),
                             HasSubstr("no fault seen in any program up to size 2 (95 programs")));
  Outcome whole = shell(fuzz + "--prove --json -o all");
  EXPECT_EQ(whole.code, 0);
  EXPECT_EQ(*json(whole).getArray("claims"), llvm::json::Array{llvm::json::Value(llvm::json::Object{
                                                 {"compiler", "clang++-22"},
                                                 {"family", "grammar 1, with throwing destructors"},
                                                 {"size", 2},
                                                 {"programs", 95},
                                                 {"proved", true}})});
  EXPECT_THAT(read("all/report.html"), HasSubstr("right for all programs up to size 2"));
}

TEST_F(Exhaustive, AFaultKeepsTheClaimBelowItsSize) {
  write("unwindle.toml", "[generators]\nexhaustive = 2\n[budget]\npaths = 8\nreductions = 1");
  FakeCompiler compiler(R"(set -- -Dcontinue=break "$@")");
  Outcome outcome = shell("unwindle fuzz --no-exceptions -c " + compiler.command());
  EXPECT_EQ(outcome.code, 1);
  EXPECT_THAT(outcome.output, HasSubstr("no fault seen in any program up to size 1 "));
  EXPECT_THAT(outcome.output, Not(HasSubstr("right for all")));
}

using Mutation = Shell;

TEST_F(Mutation, ReadsAFolderAsPeopleSaveIt) {
  shell("mkdir -p clean 'my cases/deep' bad none");
  write("clean/a.cpp", "// flags: -std=c++20\nstruct T { ~T(); };\nvoid f() {\n  T t;\n}\n");
  write("my cases/deep/a.cc", "\xEF\xBB\xBF// flags: -std=c++20\r\nstruct T { ~T(); }; // é\r\n"
                              "void f() {\r\n  T t;\r\n}");
  write("bad/a.cpp", "not C++");
  Outcome clean = shell("unwindle gen --mutate clean");
  EXPECT_THAT(clean.output, testing::AllOf(HasSubstr("-std=c++20"), HasSubstr("void f_m1()")));
  EXPECT_EQ(shell("unwindle gen --mutate 'my cases'").output, clean.output);
  for (auto [name, message] : {std::pair{"bad", "no file in 'bad' can be mutated"},
                               {"none", "has no C or C++ file"},
                               {"absent", "cannot mutate 'absent'"}}) {
    Outcome refused = shell(fmt::format("unwindle gen --mutate {}", name));
    EXPECT_EQ(refused.code, 2);
    EXPECT_THAT(refused.errors, HasSubstr(message));
  }
}

TEST_F(Mutation, AParentsBugIsReportedOnceAndNotForItsMutants) {
  shell("mkdir cases");
  write("cases/leak.cpp", leak);
  llvm::json::Object campaign =
      json(shell("unwindle fuzz -c clang++-22 --mutate cases --seed 0 --functions 20 --json"));
  ASSERT_EQ(campaign.getArray("findings")->size(), 1);
  EXPECT_EQ(campaign.getArray("findings")->front().getAsObject()->getInteger("count"), 1);
  EXPECT_EQ(campaign.getInteger("unsettled"), 0);
}

using Csmith = Shell;

TEST_F(Csmith, TheOracleComputesTheNativeChecksum) {
  for (int seed : {1, 2, 5}) {
    Outcome native = shell(fmt::format(
        "csmith --seed {} --no-bitfields >p.c && clang-22 -w -I/usr/include/csmith p.c && ./a.out",
        seed));
    EXPECT_THAT(native.output, HasSubstr("checksum = "));
    EXPECT_EQ(shell("unwindle run p.c -- -I/usr/include/csmith").output, native.output);
  }
}

TEST_F(Csmith, WeavingKeepsTheComputationAndRunsRight) {
  ASSERT_EQ(shell("unwindle gen --generator csmith --functions 3 --seed 1 >woven.cpp").code, 0);
  // Csmith's own arithmetic, with the checksum of woven programs.
  write("csmith.h", R"(#include <csmith/csmith.h>
#define transparent_crc(v, name, flag) (crc32_context = \
  ((crc32_context ^ uint32_t(v)) * 16777619 ^ uint32_t(uint64_t(v) >> 32)) * 16777619))");
  for (int program = 0; program < 3; ++program) {
    Outcome native = shell(fmt::format("$(grep -o 'csmith --.*' woven.cpp | sed -n {}p) >p.cpp && "
                                       "clang++-22 -w -Wno-narrowing -I. p.cpp && ./a.out",
                                       program + 1));
    ASSERT_THAT(native.output, HasSubstr("checksum = ")) << native.errors;
    EXPECT_THAT(
        shell(fmt::format("unwindle run woven.cpp --paths 1 --entry main_c{}", program)).output,
        HasSubstr(R"("checksum" "=" ")" +
                  llvm::StringRef(native.output).rsplit(' ').second.rtrim().str()));
  }
  EXPECT_THAT(read("woven.cpp"), testing::AllOf(HasSubstr("Guard g"), HasSubstr("catch (Error&")));
  Outcome checked = shell("unwindle check woven.cpp -c 'clang++-22 -O2' --paths 32");
  EXPECT_EQ(checked.code, 0) << checked.output;
}

TEST_F(Csmith, ItsAbsenceIsNamed) {
  Outcome outcome = shell("PATH=${PATH%%:*} unwindle gen --generator csmith");
  EXPECT_EQ(outcome.code, 2);
  EXPECT_THAT(outcome.errors, HasSubstr("Debian's package is csmith"));
}

} // namespace
} // namespace unwindle::harness
