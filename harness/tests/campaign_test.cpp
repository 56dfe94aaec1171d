#include "harness/campaign/schedule/case_source.h"
#include "harness/campaign/schedule/compiler_build.h"
#include "harness/campaign/store/database.h"
#include "harness/campaign/store/history.h"
#include "harness/campaign/store/store.h"
#include "harness/tests/fake_compiler.h"
#include "harness/tests/shell.h"

#include <fmt/format.h>
#include <llvm/Support/FormatVariadic.h>

#include <random>

namespace unwindle::harness {
namespace {

using llvm::json::Object;
using system::Outcome;
using testing::HasSubstr;

/// What a compiler does to a case in which `sign` appears: it dies with an assertion.
std::string crashOn(const std::string& sign) {
  return fmt::format(R"(if grep -q '{}' "$source"; then
    echo "clang: /src/$$/A.cpp:$$: void pop(): Assertion \`depth > 0' failed." >&2; exit 134; fi)",
                     sign);
}

class Campaign : public Shell {
protected:
  void configure(const std::string& command, const std::string& more = "") const {
    write("unwindle.toml", fmt::format(R"(shipped_known_bugs = false
[[compiler]]
name = "nightly"
command = "{}"
[features]
exceptions = false
[budget]
functions = 1
functions_per_case = 1
statements = 2
reductions = 1
{})",
                                       command, more));
  }

  static std::vector<Object> findingsIn(const Object& campaign) {
    std::vector<Object> findings;
    for (const llvm::json::Value& finding : *campaign.getArray("findings"))
      findings.push_back(*finding.getAsObject());
    return findings;
  }

  /// All but the times and the folder's name.
  static std::string substanceOf(Object campaign, const std::string& name) {
    for (const char* key : {"seconds", "builds", "runs", "changes"})
      campaign.erase(key);
    for (llvm::json::Value& finding : *campaign.getArray("findings"))
      finding.getAsObject()->erase("standings");
    std::string text = llvm::formatv("{0:1}", llvm::json::Value(std::move(campaign)));
    for (size_t at = 0; (at = text.find(name + "/")) != std::string::npos;)
      text.erase(at, name.size());
    return text;
  }
};

TEST_F(Campaign, TwentyKillsChangeNothing) {
  write("unwindle.toml", "shipped_known_bugs = false\n[budget]\nfunctions_per_case = 2\n"
                         "statements = 6\nreductions = 1\npaths = 32\n");
  // It signals the campaign at the compile that `fuse` counts down to. The other job is then
  // anywhere.
  FakeCompiler compiler(R"(grep -q Held "$source" || { flock 8
    read -r left signal <fuse && if [ "$left" -gt 0 ]
    then echo $((left - 1)) "$signal" >fuse
    else : >fuse; kill -"$signal" $PPID; fi
  } 8>>fuse)");
  std::string fuzz = "unwindle fuzz -c " + compiler.command() +
                     " --generator random --with throwing-destructors "
                     "--without all --seed 1 --functions 60 -j2 --json -o ";
  Outcome unbroken = shell(fuzz + "whole");
  ASSERT_EQ(unbroken.code, 1) << unbroken.errors;

  std::mt19937 random(6);
  for (unsigned stop = 0; stop < 20; ++stop) {
    write("fuse", fmt::format("{} {}\n", random() % 3,
                              std::array{"KILL", "KILL", "KILL", "TERM", "INT"}[stop % 5]));
    shell("mkdir -p litter; TMPDIR=litter " + fuzz + "broken");
    EXPECT_EQ(json(shell("unwindle report broken --json")).getBoolean("interrupted"), true);
  }
  write("fuse", "");
  EXPECT_GT(json(shell("unwindle report broken --json")).getInteger("functions"), 0);
  Outcome resumed = shell(fuzz + "broken");
  EXPECT_EQ(resumed.code, 1);
  EXPECT_EQ(substanceOf(json(resumed), "broken"), substanceOf(json(unbroken), "whole"));
  EXPECT_EQ(shell("diff -r -x finding.txt whole/findings broken/findings").code, 0);

  Object finding = findingsIn(json(resumed)).at(0);
  EXPECT_EQ(shell("unwindle check -c clang++-22 " + finding.getString("case")->str()).code, 1);
  EXPECT_EQ(
      shell("cp whole/new-bugs.toml known.toml; unwindle report whole --known known.toml").code, 0);
}

TEST_F(Campaign, FollowsANightlyCompilerThroughItsBuilds) {
  FakeCompiler broken(crashOn("f0"));
  FakeCompiler mended(":");
  configure(folder / "nightly");
  auto night = [&](const FakeCompiler& build, int number, const std::string& status, int code) {
    Outcome outcome =
        shell(fmt::format("cp {} nightly; echo '# {}' >> nightly; unwindle fuzz --seed 1 --json",
                          build.command(), number));
    Object finding = findingsIn(json(outcome)).at(0);
    EXPECT_EQ(finding.getString("signature"), "clang/linux/crash/depth-0/unknown");
    EXPECT_EQ(finding.getString("status"), status);
    EXPECT_EQ(outcome.code, code) << status;
    return std::pair(*finding.getArray("standings")->front().getAsObject(),
                     *json(outcome).getArray("builds")->front().getAsObject());
  };
  night(broken, 1, "new", 1);
  configure(folder / "nightly", "[[known]]\nsignature = '*/crash/depth-0/*'\ncompilers = 'night*'");
  // It stops the only function, so nothing has been checked.
  night(broken, 1, "known", 3);
  Object good = night(mended, 2, "fixed", 0).second;
  auto [standing, bad] = night(broken, 3, "returned", 1);
  EXPECT_EQ(*standing.getObject("last_good"), good);
  EXPECT_EQ(*standing.getObject("first_bad"), bad);
  EXPECT_THAT(shell("unwindle report unwindle-findings").output, HasSubstr("1 returned, 0 fixed"));
}

TEST_F(Campaign, ACompilerReplacedInMidRunYieldsNoFinding) {
  FakeCompiler mended(":");
  FakeCompiler dying(
      fmt::format(R"(grep -q f0 "$source" && mv {} "$0" && kill -SEGV $$)", mended.command()));
  configure(dying.command());
  Outcome outcome = shell("unwindle fuzz --seed 4 --json");
  EXPECT_EQ(outcome.code, 0) << outcome.output;
  EXPECT_EQ(json(outcome).getInteger("functions"), 1);
  EXPECT_FALSE(std::filesystem::exists(mended.command()));
}

TEST_F(Campaign, ACrashWhoseSignatureIsRefinedIsNotFlaky) {
  FakeCompiler compiler(R"(grep -q 'try {' "$source" && kill -SEGV $$)");
  write("unwindle.toml", "[budget]\nreductions = 1\n");
  Object report =
      json(shell("unwindle fuzz --json --seed 1 --functions 2 --statements 12 --without "
                 "all --with goto,handlers -c " +
                 compiler.command()));
  ASSERT_EQ(report.getArray("findings")->size(), 1);
  const Object& finding = *report.getArray("findings")->front().getAsObject();
  EXPECT_EQ(finding.getString("status"), "new");
  EXPECT_THAT(finding.getString("signature")->str(), HasSubstr("/unknown+try"));
}

TEST_F(Campaign, AFindingThatIsAcceptedBeforeItsReductionStaysKnown) {
  FakeCompiler compiler(R"(grep -q 'try {' "$source" && kill -SEGV $$)");
  write("unwindle.toml", "[budget]\nreductions = 1\n");
  std::string fuzz = "unwindle fuzz --seed 1 --functions 2 --statements 12 --without all --with "
                     "goto,handlers -c " +
                     compiler.command();
  ASSERT_EQ(shell(fuzz + " -o first").code, 1);
  campaign::Database(folder / "first", campaign::Database::Access::Read)
      .exec("UPDATE specimens SET state = 'waiting', source = original, signature = "
            "'clang/linux/crash/signal/unknown'");
  ASSERT_EQ(shell("unwindle report first").code, 1);
  ASSERT_THAT(shell("unwindle accept first").output,
              HasSubstr("1 known bug added to unwindle.toml"));
  Object second = json(shell(fuzz + " -o second --json"));
  EXPECT_EQ(findingsIn(second).at(0).getString("status"), "known");
}

TEST_F(Campaign, AFaultThatDoesNotComeAgainIsFlaky) {
  FakeCompiler compiler(
      R"(grep -q f0 "$source" && mkdir "$here/once" 2>/dev/null && kill -SEGV $$)");
  configure(compiler.command());
  Outcome outcome = shell("unwindle fuzz --seed 4 --json");
  EXPECT_EQ(outcome.code, 3);
  EXPECT_EQ(findingsIn(json(outcome)).at(0).getString("status"), "flaky");
}

TEST_F(Campaign, AFullDiskIsNoFindingAndLosesNothing) {
  FakeCompiler compiler(R"(grep -q f0 "$source" && mkdir "$here/once" 2>/dev/null &&
    echo 'fatal error: error in backend: No space left on device' >&2 && exit 70)");
  configure(compiler.command());
  Outcome full = shell("unwindle fuzz --seed 4");
  EXPECT_EQ(full.code, 2);
  EXPECT_THAT(full.errors, HasSubstr("make room"));
  Outcome resumed = shell("unwindle fuzz --json");
  EXPECT_EQ(resumed.code, 0);
  for (auto [key, value] : {std::pair{"seed", 4}, {"functions", 1}, {"unsettled", 0}, {"runs", 1}})
    EXPECT_EQ(json(resumed).getInteger(key), value) << key;
}

TEST_F(Campaign, ACompilerThatSettlesNothingIsNoPass) {
  FakeCompiler compiler(R"(grep -q f0 "$source" && kill -KILL $$)");
  configure(compiler.command());
  Outcome outcome = shell("unwindle fuzz --seed 4");
  EXPECT_EQ(outcome.code, 3);
  EXPECT_THAT(outcome.output,
              testing::AllOf(HasSubstr("0 findings"), HasSubstr("too little was settled")));
}

TEST_F(Campaign, RefusesToStartIfAPlantedFaultIsMissed) {
  FakeCompiler compiler(R"(set -- "$@" -Wp,-UHeld)");
  configure(compiler.command());
  Outcome outcome = shell("unwindle fuzz --seed 4");
  EXPECT_EQ(outcome.code, 2);
  EXPECT_THAT(outcome.errors, HasSubstr("planted for 'nightly' was not detected"));
}

TEST_F(Campaign, ASecondCommandIsRefusedAndAnInterruptReports) {
  configure("g++-12");
  Outcome outcome = shell("unwindle fuzz --seed 4 --time 1h -o c 2>log & first=$!; "
                          "until [ -s log ]; do sleep 0.1; done; "
                          "unwindle fuzz -o c; echo second $?; unwindle report c >/dev/null; "
                          "[ $? != 2 ] && echo read; kill $first; kill -HUP $first; wait");
  EXPECT_THAT(outcome.errors, HasSubstr("another command is using the campaign in 'c'"));
  EXPECT_THAT(outcome.output,
              testing::AllOf(testing::StartsWith("second 2\nread\n"), HasSubstr("(interrupted)")));
}

TEST_F(Campaign, SteersAlikeWithAnyNumberOfJobs) {
  configure("clang++-22", "paths = 4");
  std::string fuzz = "unwindle fuzz --generator random --seed 1 --functions 22 --json ";
  Object alone = json(shell(fuzz + "-j1 -o alone"));
  EXPECT_GT(alone.getArray("coverage")->size(), 2);
  EXPECT_THAT(read("alone/report.html"), HasSubstr(R"(<table id="coverage">)"));
  EXPECT_EQ(substanceOf(json(shell(fuzz + "-j3 -o many")), "many"), substanceOf(alone, "alone"));

  campaign::Database database(folder / "alone", campaign::Database::Access::Read);
  unsigned steered = 0;
  for (auto row = database.query("SELECT seed, names FROM cases JOIN features ON case_id = id");
       row.executeStep();) {
    uint64_t seed = row.getColumn(0).getInt64();
    bool isUsual =
        row.getColumn(1).getString() ==
        printFeatures(random::drawFeatures(campaign::CaseSource(campaign::Settings{})
                                               .withShares({.seed = seed, .exceptions = false})));
    EXPECT_TRUE(isUsual || seed > 16) << seed;
    steered += isUsual ? 0 : 1;
  }
  EXPECT_GT(steered, 0);
}

TEST_F(Campaign, AStoredFailureThatWasReducedToAnotherFaultDoesNotExplainItsBucket) {
  campaign::Database database(folder.path(), campaign::Database::Access::Write);
  database.keepBriefs();
  auto add = [&, id = 0](const char* signature, const char* state) mutable {
    database.change(
        "INSERT INTO specimens VALUES (?, 7, 1, 'f', 1, '', 0, '', '', '', '', ?, ?, NULL, NULL)",
        ++id, signature, state);
    return database.number(
        fmt::format("SELECT count(*) FROM briefs s WHERE {}", campaign::isUnexplainedStoredFailure)
            .c_str());
  };
  EXPECT_EQ(add("a/late", "waiting"), 1);
  EXPECT_EQ(add("a/later+elvis", "reduced"), 1);
  EXPECT_EQ(add("a/late+loop", "reduced"), 0);
  database.exec("UPDATE specimens SET signature = 'a/other' WHERE id = 3");
  EXPECT_EQ(add("a/third", "reduced"), 1);
  EXPECT_EQ(add("a/other", "reduced"), 0);
}

TEST_F(Campaign, ABugThatIsFixedInThisReleaseDoesNotPutOffAReduction) {
  campaign::CompilerBuilds builds;
  const campaign::CompilerBuild& compilerBuild =
      builds.emplace_back(campaign::NamedCompiler{"gcc", "g++-12"});
  for (unsigned fixedIn : {12, 13}) {
    campaign::Settings settings;
    settings.folder = folder / std::to_string(fixedIn);
    settings.known.emplace_back().signatures = {"gcc/*"};
    settings.known[0].fixedIn = fixedIn;
    campaign::Store store(settings);
    campaign::Store::Run run = store.beginRun(1);
    campaign::JobSummary summary{.occurrences = {{7, {&compilerBuild}, {"gcc/linux/fault"}}}};
    store.record(run, 1, {&summary, 1});
    EXPECT_EQ(store.tasks(builds, llvm::DenseMap<campaign::Key, unsigned>()).at(0).mayBeKnown,
              fixedIn == 13);
  }
}

TEST(CompilerBuild, LacksTheFeaturesThatItsProbesRefuse) {
  using enum random::Feature;
  random::Features asked{Lambdas, TrivialAbi, Designators, RangeTemporaries};
  EXPECT_EQ(campaign::CompilerBuild({"", "clang++-22"}).lacksOf(asked), random::Features{});
  EXPECT_EQ(campaign::CompilerBuild({"", "g++-12"}).lacksOf(asked),
            (random::Features{TrivialAbi, RangeTemporaries}));
  EXPECT_EQ(campaign::CompilerBuild({"", "clang++-22 -std=c++17"}).lacksOf(asked),
            (random::Features{Designators, RangeTemporaries}));
}

TEST_F(Campaign, OverlappingShardsMergeIntoTheWhole) {
  FakeCompiler compiler(crashOn("f0"));
  configure(compiler.command());
  shell("unwindle fuzz --seed 1 --functions 2 -o a & unwindle fuzz --seed 2 --functions 2 -o b; "
        "wait");
  Object merged = json(shell("unwindle merge a b a -o all --json"));
  EXPECT_EQ(merged.getInteger("functions"), 3);
  EXPECT_EQ(findingsIn(merged).size(), 1);
  EXPECT_EQ(findingsIn(merged).at(0).getInteger("count"), 3);
  Outcome again = shell("unwindle fuzz --seed 1 --functions 3 -o all --json");
  EXPECT_EQ(substanceOf(json(again), "all"), substanceOf(merged, "all"));
}

} // namespace
} // namespace unwindle::harness
