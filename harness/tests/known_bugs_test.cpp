// A failure is a known bug only by experiment.

#include "generators/random/random_case.h"
#include "harness/campaign/campaign.h"
#include "harness/check/known_bugs.h"
#include "harness/tests/checking.h"
#include "harness/tests/shell.h"
#include "lowering/driver/flags.h"
#include "lowering/system/parallel.h"
#include "oracle/judge/execution.h"

#include <SQLiteCpp/Database.h>
#include <fmt/format.h>

#include <set>

namespace unwindle::harness {
namespace {

using records::Result;
using testing::ElementsAre;
using testing::HasSubstr;

const std::string classes = R"(struct T { T(); T(const T&); ~T(); };
  struct Loud { Loud(); ~Loud() noexcept(false); int n; };
  struct Holder { const T& held; };
  void work();
)";

/// For each settled difference, the names of its bugs, or "new".
std::set<std::string> namesIn(const driver::Compiler& compiler, const std::string& text) {
  std::set<std::string> names;
  for (const Result& result :
       check::check({"case.cpp", text}, {&compiler, 1},
                    {.known = std::make_shared<check::KnownBugs>(known::shippedBugs())}))
    for (const records::Difference& difference : result.differences) {
      EXPECT_EQ(nameOf(result.verdict), "miscompiled") << text;
      for (const records::ListedBug& bug : difference.known)
        names.insert(bug.name);
      if (difference.known.empty())
        names.insert("new");
    }
  return names;
}

std::set<std::string> namesIn(const std::string& command, const std::string& text) {
  return namesIn(driver::Compiler(command), text);
}

TEST(BugModels, EachShippedBugHasANameOfItsOwnAndATriggerInItsCase) {
  std::set<std::string> names;
  for (const known::Bug& bug : known::shippedBugs()) {
    EXPECT_TRUE(names.insert(bug.name).second && !bug.title.empty()) << bug.name;
    EXPECT_TRUE(!bug.failsAs.empty() || (bug.model && bug.cases.size() == 1)) << bug.name;
    if (!bug.model)
      continue;
    Case read = readCase(bug.cases[0], driver::profileFor(bug.cases[0]));
    known::ModelledProgram program(read.program, bug.model);
    EXPECT_TRUE(llvm::any_of(read.program.entries, [&](const core::Entry& entry) {
      return program.modelsFor(entry).any();
    })) << bug.name;
  }
}

TEST(BugModels, EachExplainsItsCaseOnAReleaseThatFailsIt) {
  const known::Bugs& bugs = known::shippedBugs();
  check::KnownBugs list(bugs);
  std::map<std::string, std::vector<driver::Compiler>> releases;
  for (const char* command : {"clang++-22 -O0", "clang++-22 -O2"})
    releases["clang"].emplace_back(command);
  for (const char* command : {"g++-12 -O0", "g++-11 -O0"})
    releases["gcc"].emplace_back(command);
  std::atomic<size_t> explained = 0;
  system::inParallel(bugs.size(), 2, [&](size_t index) {
    const known::Bug& bug = list.bugs[index];
    if (!bug.model)
      return;
    bool isExplained = llvm::any_of(releases.at(bug.family), [&](const driver::Compiler& each) {
      return list.reproduce(bug, bug.cases[0], each, {}).model != nullptr;
    });
    explained += isExplained ? 1 : 0;
    // The tests do not install GCC 16, so its own models have only the test above.
    EXPECT_TRUE(isExplained || llvm::StringRef(bug.cases[0].text).contains("g++-16 -O0"))
        << bug.name;
  });
  EXPECT_GT(explained, 20);
}

TEST(BugModels, EveryPermittedTraceIsStillAcceptedWithAllOfThem) {
  std::vector<known::Model> models;
  for (const known::Bug& bug : known::shippedBugs())
    if (bug.model)
      models.push_back(bug.model);
  for (uint64_t seed = 0; seed < 12; ++seed) {
    random::CaseOptions options{.seed = seed, .functions = 3, .statements = 12};
    if (seed % 3 == 0)
      options.with.add({random::Feature::Coroutines});
    Source source{"case.cpp", random::generateCase(options)};
    check::ExploredCase explored(source, readCase(source, driver::profileFor(source)),
                                 {.budget = 12});
    known::ModelledProgram program(explored.code.program, models);
    for (const auto& [index, entry, exploration, isLowerable] : explored.entries)
      for (const paths::Path& path : exploration.paths)
        for (bool areOn : {false, true}) {
          judge::Trace trace = judge::execute(explored.code, entry, path).trace();
          judge::Judge plain(explored.code);
          judge::Habits habits;
          plain.select(entry, path);
          EXPECT_EQ(
              program.judge(known::ModelSet(models.size(), areOn), entry, path, trace).outcome,
              plain.judge(trace, habits).outcome)
              << seed << " " << entry.name;
        }
  }
}

TEST(BugModels, SeveralMayExplainOnePath) {
  EXPECT_THAT(namesIn("clang++-22", classes + "T g() { Loud a; return T(); } void f() { "
                                              "try { g(); } catch (...) {} T b((Loud(), T())); }"),
              ElementsAre("clang-initialised-variable-leaks", "clang-returned-object-leaks"));
}

TEST(BugModels, TheSameSymptomOutsideATriggerIsNew) {
  for (auto [body, from, to] : std::initializer_list<std::array<const char*, 3>>{

           {"void f() { T v; Loud(); }", "T v; Loud();",
            "union U { T v; U() : v() {} ~U() {} } u; Loud(); u.v.~T();"},
           {"void f() { Holder h{T()}; work(); }", "Holder h{T()}; work();",
            "union U { T v; U() : v() {} ~U() {} } u; work(); u.v.~T();"},
           {"void f() { const T& r = T(); work(); }", "const T& r = T();", "T();"},
           {"struct N { N(const T&) noexcept; }; void f() { new N(T()), work(); }",
            "new N(T()), work();",
            "N* n = 0; try { n = new N(T()), work(); } catch (...) { delete n; operator delete(n); "
            "throw; }"}})
    EXPECT_THAT(namesIn(rewriting(from, to).command(), classes + body), ElementsAre("new")) << body;
}

TEST(BugModels, ATriggerDoesNotHoldWhereClangIsRight) {
  const std::string more =
      "struct Ref { int n; const T& r = T(); };"
      "struct Quiet { Quiet() noexcept; ~Quiet(); }; struct Two { Quiet a, b; };";
  for (auto [body, from, to] : std::initializer_list<std::array<const char*, 3>>{
           {"void f(bool c) { T outer; c ? 1 : throw Two{Quiet(), Quiet()}; }", "T outer;",
            "new T;"},
           {"void f() { Ref r{0}; work(); }", "Ref r{0};", "T();"},
           {"void f() { Ref{0}, work(), T(); }", "Ref{0}, work", "T(); work"}})
    EXPECT_THAT(namesIn(rewriting(from, to).command(), classes + more + body), ElementsAre("new"))
        << body;
}

TEST(BugModels, ASecondBugOnThePathOfAKnownOneStillShows) {
  std::string text = classes + "static T g() { Loud a; return T(); } void note(int); "
                               "void f() { try { g(); } catch (...) { note(41); } }";
  EXPECT_THAT(namesIn("clang++-22", text), ElementsAre("clang-returned-object-leaks"));
  EXPECT_THAT(namesIn(rewriting("note(41)", "note(42)").command(), text), ElementsAre("new"));
}

TEST(BugModels, NoneIsUsedOnABuildThatGetsItsCaseRight) {
  FakeCompiler mended(
      R"(grep -q 'T make() { X guard' "$source" && exec g++-12 -c "$source" -o "$object")");
  EXPECT_THAT(namesIn(mended.command(), classes + "T f() { Loud a; return T(); }"),
              ElementsAre("new"));
}

TEST(Witnesses, AnOldBugHidesNoOtherOnItsPath) {
  std::string text = "void note(int) noexcept; void f() { note(1); note(2); }";
  FakeCompiler old = rewriting("note(1)", "note(7)");
  FakeCompiler worse = rewriting("note(1); note(2)", "note(7); note(8)");
  FakeCompiler same = rewriting("note(1)", "note(3 + 4)");
  for (const auto& [command, change] :
       {std::pair(same.command(), "wrong-in-both"), {worse.command(), "not-settled"}}) {
    driver::Compiler compiler(command, old.command());
    Result result = check::check({"case.cpp", text}, {&compiler, 1}).at(0);
    EXPECT_EQ(records::changeNames[core::indexOf(result.comparison->change)], change);
  }
}

class KnownCampaign : public Shell {
protected:
  /// The compiler is replaced in place, as a nightly one is.
  system::Outcome night(const FakeCompiler& build, unsigned seed,
                        const std::string& features) const {
    return shell(fmt::format("cp {} nightly; unwindle fuzz -c ./nightly --seed {} --functions 8 "
                             "--statements 8 --generator random --without all {}",
                             build.command(), seed, features));
  }
  void SetUp() override {
    write("unwindle.toml", "[budget]\nfunctions_per_case = 2\nreductions = 1\npaths = 16\n");
  }
};

TEST_F(KnownCampaign, AStockCompilersBugsNeedNoReduction) {
  system::Outcome outcome =
      shell("unwindle fuzz -c clang++-22 --seed 1 --functions 30 --statements 8 "
            "--generator random --without all --with throwing-destructors");
  EXPECT_EQ(outcome.code, 0) << outcome.output;
  EXPECT_THAT(outcome.output, HasSubstr("during the return (matched by model)\n"));
  EXPECT_THAT(
      read("unwindle-findings/findings/clang_linux_listed_clang-returned-object-leaks/case.cpp"),
      HasSubstr("T make() { X guard(1); return T(2); }"));
}

TEST_F(KnownCampaign, AListedCrashExcusesOnlyWhatHoldsItsTriggerWhileItsCaseCrashes) {
  auto crashingOn = [](const char* pattern) {
    return FakeCompiler(fmt::format(R"(grep -qE '{}' "$source" && kill -SEGV $$)", pattern));
  };
  write("bug.cpp", "// listed\nvoid g();\nvoid f() { try { g(); } catch (...) {} }\n");
  shell(R"(printf '[[known]]\ncase = "bug.cpp"\ntitle = "ours"\n' >>unwindle.toml)");
  system::Outcome listed = night(crashingOn("try \\{"), 1, "--with handlers -o a");
  EXPECT_THAT(listed.output, testing::AllOf(HasSubstr("ours (matched by reproducer)"),
                                            testing::Not(HasSubstr("== new"))));
  EXPECT_THAT(night(crashingOn("try \\{|goto "), 1, "--with goto -o b").output,
              HasSubstr("== new clang/linux/crash/signal/unknown+goto"));
  FakeCompiler mended(
      R"(grep -q listed "$source" || { grep -q 'try {' "$source" && kill -SEGV $$; })");
  EXPECT_EQ(night(mended, 1, "--with handlers -o c").code, 1);
}

TEST_F(KnownCampaign, AcceptedFindingsGiveQuietNightsUntilAnotherBugComes) {
  // The first never frees the storage of an exception whose constructor throws.
  FakeCompiler leaking(editingIr("/call void @__cxa_free_exception/d"));
  FakeCompiler worse(
      editingIr("/call void @__cxa_free_exception/d; /call void @__cxa_end_catch/d"));
  const std::string features = "--with throws,handlers";
  ASSERT_EQ(night(leaking, 1, features).code, 1);
  system::Outcome accepted = shell("unwindle accept unwindle-findings");
  ASSERT_EQ(accepted.code, 0) << accepted.errors;
  EXPECT_THAT(read("unwindle.toml"), HasSubstr("exception-storage is lost"));
  EXPECT_EQ(shell("unwindle report unwindle-findings").code, 0);
  system::Outcome quiet = night(leaking, 200, features);
  EXPECT_EQ(quiet.code, 0) << quiet.output;
  EXPECT_THAT(read("unwindle-findings/report.json"), HasSubstr("/listed/"));
  EXPECT_EQ(night(worse, 1, features).code, 1);
}

TEST_F(KnownCampaign, AFailureThatIsNotTriagedIsNotCountedWithAKnownOne) {
  FakeCompiler crashing(R"(grep -q 'try {' "$source" && kill -SEGV $$)");
  write("bug.cpp", "void g();\nvoid f() { try { g(); } catch (...) {} }\n");
  shell(R"(printf '[[known]]\ncase = "bug.cpp"\n' >>unwindle.toml)");
  ASSERT_THAT(night(crashing, 1, "--with handlers").output, testing::Not(HasSubstr("== new")));
  SQLite::Database(folder / "unwindle-findings/campaign.sqlite", SQLite::OPEN_READWRITE)
      .exec(
          "CREATE TEMP VIEW last AS SELECT max(specimen) FROM spares;"
          "UPDATE specimens SET state = 'waiting', source = original, signature = "
          "'clang/linux/crash/signal/unknown' WHERE id IN last;"
          "DELETE FROM matches WHERE specimen IN last; DELETE FROM replays WHERE specimen IN last");
  system::Outcome outcome = shell("unwindle report unwindle-findings");
  EXPECT_EQ(outcome.code, 1) << outcome.output;
  EXPECT_THAT(read("unwindle-findings/report.html"), HasSubstr("(not reduced)"));
}

TEST(KnownBugs, TheShippedPatternsOfAnOldFolderAreDroppedAndTheUsersStay) {
  system::TemporaryFolder folder;
  std::filesystem::copy(UNWINDLE_SOURCE_DIR "/harness/tests/released/campaign/campaign.sqlite",
                        folder.path());
  std::string shipped =
      "\n[[known]]\nsignature = [ 'clang/*/unwinding/missing/*variable/temporary-throws*' ]\n";
  for (int count = 1; count < 79; ++count)
    shipped += "\n[[known]]\nsignature = [ '*' ]\n";
  SQLite::Database database(folder / "campaign.sqlite", SQLite::OPEN_READWRITE);
  SQLite::Statement append(database, "UPDATE runs SET known = known || ?");
  append.bind(1, shipped);
  append.exec();
  std::set<std::pair<std::string_view, std::string>> statuses;
  for (const records::Finding& finding : campaign::readCampaign(folder.path()).findings)
    statuses.emplace(nameOf(finding.status), finding.matchedBy);
  EXPECT_THAT(statuses, ElementsAre(std::pair("known", "pattern"), std::pair("new", "")));
}

} // namespace
} // namespace unwindle::harness
