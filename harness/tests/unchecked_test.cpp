// Nothing passes unchecked, and nothing is overwritten.

#include "generators/random/random_case.h"
#include "harness/check/modes/traces.h"
#include "harness/targets/windows/wine.h"
#include "harness/tests/fake_compiler.h"
#include "harness/tests/shell.h"
#include "lowering/driver/discovery.h"
#include "lowering/driver/flags.h"

#include <fmt/format.h>

namespace unwindle::harness {
namespace {

using system::Outcome;
using testing::AllOf;
using testing::HasSubstr;

using Unchecked = Shell;
using Overwriting = Shell;

TEST_F(Unchecked, WhatLiesPastTheLimitOnCallsDoesNotAgree) {
  write("case.cpp",
        R"(void tick() noexcept; void work(); void last(); [[noreturn]] void quit() noexcept;
    void neverEnds() { for (;;) tick(); }
    void hidesItsEnd() { for (int i = 0; i < 1000; ++i) work(); last(); }
    void endsByThrowing() { for (;;) work(); }
    void quits() { quit(); })");
  ASSERT_EQ(shell("clang++-22 -S -emit-llvm case.cpp").code, 0);
  EXPECT_THAT(shell("unwindle check case.cpp -c g++-12").output,
              AllOf(HasSubstr("neverEnds: inconclusive"), HasSubstr("hidesItsEnd: inconclusive"),
                    HasSubstr("limit of 1000 calls"), HasSubstr("endsByThrowing agrees"),
                    HasSubstr("quits agrees")));
  EXPECT_THAT(shell("unwindle check case.ll -c clang++-22 --entry neverEnds").output,
              HasSubstr("limit of 1000 calls"));
}

TEST_F(Unchecked, ADecisionThatNoExecutionUsesIsAnError) {
  write("case.cpp", R"(void work(); void safe() noexcept; int left(); int right(); bool pick();
    static int state;
    static int set() { return state = 1; }
    static int test() { return state ? 0 : right(); }
    static void take(int, int) {}
    void f() { work(); safe(); pick(); take(set(), test()); }
    void g() { left(); })");
  ASSERT_EQ(shell("clang++-22 -S -emit-llvm case.cpp").code, 0);
  for (const char* path : {"work#7=throw", "safe#1=throw", "work#1=5", "work#1=throw,safe#1=throw",
                           "left#1=2", "pick#1=2"})
    for (const char* command : {"check case.cpp -c g++-12", "run case.cpp", "export case.cpp",
                                "reduce case.cpp -c g++-12"}) {
      Outcome outcome = shell(fmt::format("unwindle {} --entry f --path '{}'", command, path));
      EXPECT_EQ(outcome.code, 2) << command << " " << path;
      EXPECT_THAT(outcome.errors, HasSubstr("no permitted execution uses"))
          << command << " " << path;
    }
  for (auto [path, code] :
       {std::pair("_Z4workv#1=throw", 0), {"_Z4workv#2=throw", 2}, {"_Z4safev#1=throw", 2}})
    EXPECT_EQ(shell(std::string("unwindle check case.ll -c clang++-22 --path ") + path).code, code)
        << path;
  // One order of the arguments uses the first, and one of the entries the second.
  EXPECT_EQ(shell("unwindle check case.cpp -c g++-12 --path 'right#1=throw,left#1=2'").code, 0);
}

TEST_F(Unchecked, EachPathThatIsPrintedCanBeGiven) {
  for (uint64_t seed = 0; seed < 6; ++seed) {
    Source source{"case.cpp",
                  random::generateCase({.seed = seed, .functions = 2, .statements = 8})};
    Case read = readCase(source, driver::profileFor(source));
    for (const records::Traces& entry : check::tracesOf({source, read, {.budget = 24}}))
      for (const records::Traces::Path& path : entry.paths)
        EXPECT_NO_THROW(
            check::ExploredCase(source, read, {.entries = {entry.entry}, .path = path.text}))
            << seed;
  }
}

TEST_F(Unchecked, APathThatOnlyOneCompilerRanSettlesNoComparison) {
  write("case.cpp", "struct G { ~G(); };\nvoid work();\nvoid f() { G g; work(); }\n");
  FakeCompiler leaks(R"(exec clang++-22 "$@" -fignore-exceptions)");
  FakeCompiler crashes("kill -SEGV $$");
  auto compare = [&](const std::string& compiler, const std::string& baseline) {
    return shell(fmt::format("unwindle check case.cpp -c '{}' --baseline {}", compiler, baseline))
        .code;
  };
  EXPECT_EQ(compare("clang++-22", leaks.command()), 0);
  EXPECT_EQ(compare("clang++-22 -fno-exceptions", leaks.command()), 3);
  EXPECT_EQ(compare(leaks.command(), crashes.command()), 3);
  FakeCompiler asserts("echo 'internal compiler error: in one, at a.cc:1' >&2; exit 4");
  FakeCompiler assertsElsewhere("echo 'internal compiler error: in other, at a.cc:1' >&2; exit 4");
  EXPECT_EQ(compare(asserts.command(), crashes.command()), 0);
  EXPECT_EQ(compare(asserts.command(), assertsElsewhere.command()), 3);
}

TEST_F(Unchecked, AFunctionThatTheSystemHasTooLeadsToNoBlame) {
  write("starts.c", "void _init(void); void f(void) { _init(); }");
  write("counts.cpp", R"(int calls;
extern "C" int strcmp(const char* a, const char* b) {
  for (++calls; *a && *a == *b; ++a) ++b;
  return *a - *b;
}
int main() { try { throw 1; } catch (long) {} catch (int) {} return calls; })");
  for (const char* file : {"starts.c", "counts.cpp"})
    EXPECT_THAT(shell(fmt::format("unwindle check {} -c g++-12", file)).output,
                HasSubstr("something else has the name"))
        << file;
}

TEST_F(Unchecked, ANewExpressionExcusesNoRefusal) {
  write("case.cpp", "void f() { delete new int; }");
  FakeCompiler refuses(R"(echo "case.cpp:1:1: error: planted" >&2; exit 1)");
  EXPECT_THAT(shell("unwindle check case.cpp -c " + refuses.command()).output,
              HasSubstr("1 rejected"));
}

TEST_F(Unchecked, ATripIsNotBlamedForItsOwnFlags) {
  write("a.cpp", "void work();\nvoid f() { char c = -1; if (c < 0) work(); }\n");
  auto judge = [&](const std::string& noted) {
    shell(
        fmt::format("rm -rf trip; unwindle export a.cpp -o trip -- -DN=3 && cd trip/1-a && "
                    "clang-cl-22 /J @compile.rsp && {} @link.rsp; echo clang-cl {} > compiler.txt",
                    driver::llvmTool("lld-link"), noted));
    system::run(
        targets::Wine::shared()->commandToRun({"cmd", "/c", "trip\\run.bat"}, folder.path(), ""));
    return shell("unwindle judge trip").output;
  };
  EXPECT_THAT(judge("/O2 /J"), HasSubstr("the command sets /J"));
  EXPECT_THAT(judge("/O2 /EHs"), testing::AllOf(HasSubstr("1 miscompiled"), HasSubstr("-- -DN=3")));
}

TEST_F(Unchecked, TracesAreTiedToTheirCaseAndBuild) {
  write("a.cpp", "struct G { ~G(); };\nvoid work();\nvoid f() { G g; work(); }\n");
  write("b.cpp", "struct G { ~G(); };\nvoid work();\nvoid f() { work(); G g; }\n");
  auto run = [&](const std::string& trip) {
    EXPECT_TRUE(system::run(targets::Wine::shared()->commandToRun({"cmd", "/c", trip + "\\run.bat"},
                                                                  folder.path(), ""))
                    .succeeded());
  };
  for (std::string trip : {"trip", "earlier"}) {
    ASSERT_EQ(
        shell(fmt::format(
                  "unwindle export a.cpp b.cpp -o {0} && for each in {0}/?-?; do (cd $each && "
                  "clang-cl-22 @compile.rsp && {1} @link.rsp); done",
                  trip, driver::llvmTool("lld-link")))
            .code,
        0);
    run(trip);
  }
  ASSERT_EQ(shell("unwindle judge trip").code, 0);
  for (auto [change, runsAgain, why] :
       std::initializer_list<std::tuple<const char*, bool, const char*>>{
           {"cp trip/2-b/traces back/1-a", false, "another case"},
           {"cp earlier/1-a/traces back/1-a", false, "another export"},
           {"echo cl /Od > back/1-a/compiler.txt", false, "another build"},
           {"echo >> back/1-a/program.exe", false, "another build"},
           {"echo tomorrow > back/trip.txt", false, "an earlier trip"},
           {"cp earlier/1-a/program.exe back/1-a", true, "built for another case"},
           {"cp b.cpp back/1-a/case.cpp", false, "source was changed"},
           {"cp b.cpp back/1-a/case.cpp", true, "source was changed"}}) {
    shell(std::string("rm -rf back; cp -r trip back; ") + change);
    if (runsAgain)
      run("back");
    Outcome outcome = shell("unwindle judge back");
    EXPECT_EQ(outcome.code, 3) << change;
    EXPECT_THAT(outcome.output, HasSubstr(why)) << change;
  }
}

TEST_F(Overwriting, AReductionKeepsAllThatItReads) {
  write("part.h", "void work();");
  write("crash.cpp", "#include \"part.h\"\n#pragma clang __debug crash\n");
  write("flags", "-O1");
  write("small.cpp.partial", "mine");
  ASSERT_EQ(
      shell("! TMPDIR=. clang++-22 -c crash.cpp && mv crash-*.sh sent.sh && cp sent.sh before")
          .code,
      0);
  for (const char* arguments : {"sent.sh -o sent.sh", "sent.sh -o crash-*.cpp",
                                "crash.cpp -o part.h", "crash.cpp -o flags"})
    EXPECT_THAT(shell(fmt::format("unwindle reduce {} -c 'clang++-22 @flags'", arguments)).errors,
                HasSubstr("the output may not be"))
        << arguments;
  EXPECT_EQ(shell("unwindle reduce sent.sh -c clang++-22 -o small.cpp").code, 0);
  EXPECT_THAT(
      shell("unwindle reduce crash.cpp -c clang++-22 --baseline 'g++-12 @flags' -o flags").errors,
      HasSubstr("the output may not be"));
  EXPECT_EQ(read("sent.sh"), read("before"));
  EXPECT_EQ(read("small.cpp.partial"), "mine");
}

TEST_F(Overwriting, CasesOfOneNameKeepTheirOwnObligations) {
  shell("mkdir -p tests/a tests/b");
  for (const char* name : {"a/x.cpp", "b/x.cpp", "b/x.cc"})
    write(std::string("tests/") + name, "void work(); void f() { work(); }");
  EXPECT_EQ(shell("unwindle prove tests -c clang++-22 --emit-smt smt >&2; ls smt | wc -l").output,
            "6\n");
}

} // namespace
} // namespace unwindle::harness
