// A green night means that the compiler was checked that night.

#include "harness/campaign/schedule/compiler_build.h"
#include "harness/campaign/store/database.h"
#include "harness/tests/fake_compiler.h"
#include "harness/tests/shell.h"

#include <fmt/format.h>

#include <random>

namespace unwindle::harness {
namespace {

using system::Outcome;
using testing::AllOf;
using testing::HasSubstr;

class Nights : public Shell {
protected:
  void SetUp() override {
    write("unwindle.toml",
          "[features]\nexceptions = false\n[generators]\nmutation = 0\n[budget]\n"
          "functions_per_case = 2\nstatements = 2\npaths = 4\nreductions = 1\njobs = 1\n");
  }

  /// `mood` is what the compiler does on each generated case. Its fingerprint stays the same.
  Outcome night(const std::string& mood, const std::string& arguments) const {
    return shell(fmt::format("mkdir -p litter; TMPDIR=litter MOOD={} unwindle fuzz -c {} {}",
                             driver::quoteForShell(mood), compiler.command(), arguments));
  }

  /// All but the folder's name.
  std::string reportOf(const std::string& name) const {
    std::string text = read(name + "/report.json");
    for (size_t at = 0; (at = text.find(name + "/")) != std::string::npos;)
      text.erase(at, name.size());
    return text;
  }

  static constexpr const char* killed = "kill -KILL $$";
  static constexpr const char* crashes = "kill -SEGV $$";
  FakeCompiler compiler{R"(! grep -q Held "$source" && eval "$MOOD")"};
};

TEST_F(Nights, EachIsJudgedByItself) {
  // One bad case in 101 would be few enough, if the nights were counted together.
  write("unwindle.toml", read("unwindle.toml") + "functions = 2\n");
  ASSERT_EQ(night("", "--seed 1 -o c").code, 0);
  campaign::Database(folder / "c", campaign::Database::Access::Read)
      .exec("UPDATE checks SET results = 1000; UPDATE tallies SET results = 1000");
  EXPECT_EQ(night(killed, "-o c").code, 3);
  Outcome good = night("", "-o c");
  EXPECT_EQ(good.code, 0);
  EXPECT_THAT(good.output, testing::Not(HasSubstr("not settled")));
  EXPECT_EQ(night(killed, "--seed 1 -o c").code, 3) << "all its cases were checked before";
  EXPECT_EQ(night("", "--seed 1 -o c").code, 0);
}

TEST_F(Nights, OneThatIsStoppedOrChecksNothingIsNotGreen) {
  ASSERT_EQ(night("", "--seed 1 --functions 2 -o c").code, 0);
  EXPECT_EQ(night("", "--time 0.000000001s -o c").code, 3);
  for (const char* signal : {"TERM", "KILL"}) {
    std::string mood = fmt::format(R"(mkdir "$here/{0}" 2>/dev/null || kill -{0} $PPID)", signal);
    EXPECT_NE(night(mood, fmt::format("--seed {} --functions 6 -o c", signal[0] + 0)).code, 0);
    EXPECT_THAT(read("c/report.json"), HasSubstr(R"("interrupted": true)"));
    EXPECT_EQ(shell("unwindle report c").code, 3);
  }
}

TEST_F(Nights, ABaselineMustReachGeneratedCasesAndAnswer) {
  EXPECT_EQ(night("", "--baseline clang++-22 --functions 1 -o corpus-only").code, 3);
  EXPECT_EQ(night("", "--baseline clang++-22 --exhaustive 1 --functions 2 -o green").code, 0);
  // The baseline cannot say whether this crash is a regression.
  FakeCompiler absent(R"(! grep -q Held "$source" && kill -KILL $$)");
  EXPECT_EQ(
      night(crashes, "--exhaustive 1 --functions 2 -o open --baseline " + absent.command()).code,
      3);
}

TEST_F(Nights, TroubleWithMutantsCountsToo) {
  FakeCompiler failing(
      R"(grep -q Held "$source" || mkdir "$here/once" 2>/dev/null || kill -KILL $$)");
  EXPECT_EQ(
      shell("unwindle fuzz --generator mutation --seed 1 --functions 6 -c " + failing.command())
          .code,
      3);
}

TEST_F(Nights, OneThatWasToProveAndGotNoIrIsNotGreen) {
  write("no-ir",
        "#!/bin/sh\ncase $* in *-emit-llvm*) kill -KILL $$ ;; esac\nexec clang++-22 \"$@\"\n");
  auto prove = [&](const std::string& command) {
    return shell("chmod +x no-ir; rm -rf night; unwindle fuzz --prove --seed 1 --functions 2 -o "
                 "night -c " +
                 command)
        .code;
  };
  EXPECT_EQ(prove("clang++-22"), 0);
  EXPECT_EQ(prove("./no-ir"), 3);
  EXPECT_EQ(prove("g++-12"), 2);
}

TEST_F(Nights, ACompilerThatCannotStartIsNoFinding) {
  for (const char* message :
       {"g++: fatal error: cannot execute cc1plus: execvp: Stale file handle",
        "cc1plus: fatal error: case.cpp: Input/output error", "error: no licence"}) {
    Outcome outcome =
        night(fmt::format("echo {} >&2; exit 1", message), "--seed 1 --functions 2 -o c");
    EXPECT_EQ(outcome.code, 3);
    EXPECT_THAT(outcome.output, HasSubstr("0 findings"));
    EXPECT_THAT(read("c/junit.xml"), HasSubstr("<error "));
  }
  EXPECT_EQ(night("", "--functions 2 -o c").code, 0);
}

TEST_F(Nights, AFlakyCrashIsReportedWithItsInputAndOutput) {
  Outcome outcome =
      night(R"(mkdir "$here/once" 2>/dev/null && echo 'Stack dump: of one' >&2 && kill -SEGV $$)",
            "--seed 1 --functions 2 -o c");
  EXPECT_EQ(outcome.code, 3);
  EXPECT_THAT(outcome.output, HasSubstr("== flaky clang/linux/crash/signal/unknown+flaky"));
  std::string finding = "c/findings/clang_linux_crash_signal_unknown+flaky/";
  EXPECT_THAT(read(finding + "case.cpp"), AllOf(HasSubstr("f0("), HasSubstr("f1(")));
  EXPECT_THAT(read(finding + "finding.txt"), HasSubstr("Stack dump: of one"));
  // The next build passes a few times, and has the bug still.
  shell("echo '# 2' >> " + compiler.command());
  EXPECT_THAT(night(R"(echo >> "$here/count"; [ $(wc -l < "$here/count") = 20 ] && kill -SEGV $$)",
                    "--functions 2 -o c")
                  .output,
              HasSubstr("== flaky"));
}

TEST_F(Nights, AReplayThatWasNotSettledIsTriedAgain) {
  ASSERT_EQ(night(crashes, "--seed 1 --functions 2 -o c").code, 1);
  shell("echo '# 2' >> " + compiler.command());
  EXPECT_THAT(night(killed, "--functions 2 -o c").output, HasSubstr("== not-settled"));
  EXPECT_EQ(night("", "--functions 2 -o c").code, 0);
}

TEST_F(Nights, AKnownCrashThatStopsEverythingIsNotGreen) {
  write("known.toml", "[[known]]\nsignature = '*/crash/*'");
  EXPECT_EQ(night(crashes, "--seed 1 --functions 2 --known known.toml").code, 3);
}

TEST_F(Nights, ACrashOnAFeatureIsNoLackOfIt) {
  FakeCompiler crashing(R"(grep -q '<coroutine>' "$source" && kill -SEGV $$)");
  EXPECT_EQ(
      campaign::CompilerBuild({"", crashing.command()}).lacksOf({random::Feature::Coroutines}),
      random::Features{});
}

TEST_F(Nights, AnOlderStoreDeletesNoFinding) {
  night(crashes, "--seed 1 --functions 2 -o c");
  night("", "--seed 1 --functions 2 -o backup");
  shell("cp backup/campaign.sqlite c; cp -r c/findings before; unwindle report c");
  EXPECT_EQ(shell("diff -r before c/findings").code, 0);
}

TEST_F(Nights, AMergeKeepsAPoorShardThatNothingReplaced) {
  std::string settings = read("unwindle.toml");
  for (auto [level, mood] : {std::pair("-O2", killed), {"-O0", ""}}) {
    write("unwindle.toml", fmt::format("{}[[compiler]]\nname = 'one'\ncommand = '{} {}'\n",
                                       settings, compiler.command(), level));
    shell(fmt::format("MOOD='{}' unwindle fuzz --seed 1 --functions 2 -o shard{}", mood, level));
  }
  EXPECT_EQ(shell("unwindle merge shard-O2 shard-O0 -o all").code, 3);
  // Two copies of one stopped run go on in their own ways.
  night("kill -TERM $PPID", "--seed 1 --functions 2 -o a");
  shell("cp -r a b");
  night(killed, "--functions 2 -o b");
  ASSERT_EQ(night("", "--functions 2 -o a").code, 0);
  EXPECT_EQ(shell("unwindle merge a b -o both").code, 3);
}

TEST_F(Nights, AFingerprintCoversAllThatDecidesTheOutput) {
  write("forced.h", "#include \"inner.h\"\n");
  write("outer.rsp", "@" + folder / "inner.rsp");
  write("clang.cfg", "-O1");
  write("inner.h", "");
  write("inner.rsp", "-O1");
  write("map", "");
  write("libown.a", "!<arch>\n");
  ASSERT_EQ(shell("cp /usr/bin/ld ld && echo 'int plugin_is_GPL_compatible; int plugin_init() { "
                  "return 0; }' | "
                  "gcc-12 -shared -xc - -o plugin.so")
                .code,
            0);
  for (const auto& [command, file] : std::initializer_list<std::pair<std::string, const char*>>{
           {"g++-12 -include " + folder / "forced.h", "inner.h"},
           {"clang++-22 @" + folder / "outer.rsp", "inner.rsp"},
           {"clang++-22 --config=" + folder / "clang.cfg", "clang.cfg"},
           {"clang++-22 -fplugin=" + folder / "plugin.so", "plugin.so"},
           {"g++-12 -fplugin=" + folder / "plugin.so", "plugin.so"},
           {"g++-12 -lown -L" + folder.path(), "libown.a"},
           {"clang++-22 -B" + folder.path(), "ld"},
           {"g++-12 -B" + folder.path(), "ld"}}) {
    campaign::CompilerBuild before({"", command + " -Wl,-Map=" + folder / "map"});
    shell("echo >> map");
    EXPECT_FALSE(before.wasReplaced()) << command;
    shell(std::string("echo >> ") + file);
    EXPECT_TRUE(before.wasReplaced()) << command;
    EXPECT_NE(campaign::CompilerBuild({"", command}).fingerprint, before.fingerprint) << command;
  }
}

TEST_F(Nights, AFingerprintSeesThroughWrappers) {
  write("outer", "#!/bin/sh\nexec \"$(dirname \"$0\")/inner\" $(cat \"$0.flags\") \"$@\"\n");
  write("inner", "#!/bin/sh\nexec g++-12 \"$@\"\n");
  std::set<std::string> fingerprints;
  for (const char* change :
       {"chmod +x outer inner; : > outer.flags", "echo -O2 > outer.flags", "echo >> inner"}) {
    shell(change);
    fingerprints.insert(campaign::CompilerBuild({"", folder / "outer"}).fingerprint);
  }
  EXPECT_EQ(fingerprints.size(), 3U);
}

TEST_F(Nights, ABrokenReplacementIsAwaitedOnlyWhileThereIsTime) {
  Outcome broken =
      night(R"(echo 'exit 127' > "$0.new"; mv "$0.new" "$0")", "--seed 1 --time 3s -o night");
  EXPECT_EQ(broken.code, 2);
  EXPECT_THAT(broken.errors, HasSubstr("replaced in mid-run"));
}

TEST_F(Nights, AMergeTakesTheBuildThatRanLast) {
  std::string script = system::readSource(compiler.command()).text;
  night(crashes, "--seed 1 --functions 2 -o a");
  system::writeFile(compiler.command(), script + "# mended\n");
  ASSERT_EQ(night("", "--seed 2 --functions 2 -o b").code, 0);
  system::writeFile(compiler.command(), script);
  ASSERT_EQ(night(crashes, "--functions 2 -o a").code, 1);
  EXPECT_EQ(shell("unwindle merge a b -o all").code, 1);
}

TEST_F(Nights, ALostStoreIsRefusedAndNothingIsDeleted) {
  ASSERT_EQ(night(crashes, "--seed 1 --functions 2 -o c").code, 1);
  ASSERT_EQ(night("", "--seed 9 --functions 2 -o shard").code, 0);
  for (const char* damage : {": > c/campaign.sqlite", "rm c/campaign.sqlite"}) {
    shell(std::string(damage) + "; rm -rf before; cp -r c before");
    for (const Outcome& outcome :
         {night("", "--functions 2 -o c"), shell("unwindle merge shard -o c"),
          shell("unwindle report c")}) {
      EXPECT_EQ(outcome.code, 2);
      EXPECT_THAT(outcome.errors, HasSubstr("missing or empty"));
    }
    EXPECT_EQ(shell("diff -r before c").code, 0);
  }
}

TEST_F(Nights, NoFileOfTheUsersIsReplacedByAReport) {
  shell("mkdir site; echo mine > site/report.html");
  EXPECT_EQ(night("", "--functions 2 -o site").code, 2);
  EXPECT_EQ(read("site/report.html"), "mine\n");
  ASSERT_EQ(night("", "--seed 1 --functions 2 -o night").code, 0);
  EXPECT_THAT(night("", "--functions 2 -o night --known night/new-bugs.toml").errors,
              HasSubstr("a copy"));
}

TEST_F(Nights, AReaderInATransactionHoldsUpNothing) {
  ASSERT_EQ(night("", "--seed 1 --functions 2 -o c").code, 0);
  SQLite::Database reader(folder / "c/campaign.sqlite");
  reader.exec("BEGIN");
  ASSERT_EQ(reader.execAndGet("SELECT count(*) FROM cases").getInt(), 1);
  EXPECT_EQ(json(night("", "--functions 2 -o c --json")).getInteger("functions"), 4);
}

TEST_F(Nights, AMergeIsTheSameInAnyOrderAndAnyNumberOfCalls) {
  write("known.toml", "[[known]]\nsignature = '*/crash/*'");
  // Only the shard that lists the crash may meet it, for the night to be green.
  std::string stopsOne = "grep ' f0(' $source | grep -qv trap && kill -SEGV $$";
  ASSERT_EQ(night(stopsOne, "--seed 1 --functions 2 -o listed --known known.toml").code, 0);
  ASSERT_EQ(night(stopsOne, "--seed 1 --functions 4 -o unlisted").code, 1);
  ASSERT_EQ(night("", "--seed 5 --functions 2 -o quiet").code, 0);
  ASSERT_EQ(night(killed, "--seed 5 --functions 2 -o poor").code, 3);
  ASSERT_EQ(shell("unwindle fuzz -c g++-12 --seed 7 --functions 2 -o other").code, 0);
  std::mt19937 random(1);
  for (auto [shards, code] : std::initializer_list<std::pair<std::vector<std::string>, int>>{
           {{"listed", "quiet", "other"}, 0},
           {{"listed", "quiet", "poor", "other"}, 3},
           {{"listed", "unlisted", "quiet", "poor", "other"}, 1}}) {
    EXPECT_EQ(
        shell(fmt::format("rm -rf once; unwindle merge {} -o once", fmt::join(shards, " "))).code,
        code);
    for (int round = 0; round < 4; ++round) {
      std::ranges::shuffle(shards, random);
      std::string calls = "rm -rf again; unwindle merge -o again";
      for (const std::string& shard : shards)
        calls += " " + shard + (random() % 2 == 0 ? "; unwindle merge -o again " + shard : "");
      EXPECT_EQ(shell(calls).code, code) << calls;
      EXPECT_EQ(reportOf("again"), reportOf("once")) << calls;
    }
  }
}

TEST_F(Nights, AShardsLaterRunReplacesItsEarlierOneInAMerge) {
  night(killed, "--seed 1 --functions 2 -o shard");
  EXPECT_EQ(shell("cp -r shard old; unwindle merge shard -o all").code, 3);
  night("", "--functions 2 -o shard");
  EXPECT_EQ(json(shell("unwindle merge shard -o all --json")).getInteger("runs"), 2);
  EXPECT_EQ(shell("unwindle merge old -o all").code, 0);
}

TEST_F(Nights, AMergeThatWasCutShortIsNotFinished) {
  night("", "--seed 1 --functions 2 -o a");
  night("", "--seed 2 --functions 2 -o b");
  ASSERT_EQ(shell("unwindle merge a -o all").code, 0);
  // This stops it between two shards, as a kill might.
  campaign::Database(folder / "all", campaign::Database::Access::Read)
      .exec("CREATE TRIGGER stop BEFORE INSERT ON cases WHEN new.seed = 2 BEGIN SELECT "
            "raise(ABORT, 'stop'); END");
  EXPECT_EQ(shell("unwindle merge a b -o all").code, 2);
  EXPECT_THAT(read("all/report.json"), HasSubstr(R"("interrupted": true)"));
  EXPECT_EQ(shell("unwindle merge a -o all").code, 3);
  campaign::Database(folder / "all", campaign::Database::Access::Read).exec("DROP TRIGGER stop");
  EXPECT_EQ(shell("unwindle merge b -o all").code, 0);
}

} // namespace
} // namespace unwindle::harness
