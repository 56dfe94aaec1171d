// What the recipes leave out: each kind of change, old dialects, IR as a case, foreign targets.

#include "harness/tests/fake_compiler.h"
#include "harness/tests/shell.h"

namespace unwindle::harness {
namespace {

using system::Outcome;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

using Baseline = Shell;
using OldDialects = Shell;
using UpstreamTest = Shell;
using IrCase = Shell;
using ForeignTarget = Shell;

TEST_F(Baseline, NamesEachKindOfChange) {
  write("leak.cpp", leak);
  write("copy.cpp", "struct S { S(); S(const S&); ~S(); };\nS f() { S s; return s; }\n");
  write("odd.cpp", "void f() { asm(\"int3\"); }");
  for (auto [arguments, change, code] :
       std::initializer_list<std::tuple<const char*, const char*, int>>{
           {"leak.cpp -c clang++-22 --baseline g++-12", "regressed", 1},
           {"leak.cpp -c g++-12 --baseline clang++-22", "fixed", 0},
           {"leak.cpp -c clang++-22 --baseline clang++-19", "wrong-in-both", 0},
           {"copy.cpp -c 'g++-12 -fno-elide-constructors' --baseline g++-12",
            "changed-within-latitude", 0},
           {"copy.cpp -c 'g++-12 -O2' --baseline g++-12", "same", 0},
           {"odd.cpp -c g++-12 --baseline g++-11", "not-settled", 3}}) {
    Outcome outcome = shell(std::string("unwindle check --json ") + arguments);
    EXPECT_EQ(json(outcome).getArray("results")->front().getAsObject()->getString("change"),
              change);
    EXPECT_EQ(outcome.code, code) << arguments;
  }
}

TEST_F(Baseline, AnOldBugHidesNoNewOneInTheSameEntry) {
  write("case.cpp", "struct A { A(int); ~A(); };\nstruct T { T(int); ~T() noexcept(false); };\n"
                    "void work();\nvoid f() { try { work(); } catch (int) {} A v((T(2), 1)); }\n");
  FakeCompiler patched(editingIr("/call void @__cxa_end_catch/d"));
  std::string command = "unwindle check case.cpp --baseline clang++-22 -c " + patched.command();
  EXPECT_THAT(shell(command).output, AllOf(HasSubstr("regressed"), Not(HasSubstr("'v'"))));
  EXPECT_EQ(shell(command + " --exit-for bisect").code, 1);
  EXPECT_EQ(
      shell("unwindle check case.cpp -c clang++-22 --baseline clang++-19 --exit-for bisect").code,
      0);
}

TEST_F(Baseline, TurnsTheVerifiersOn) {
  write("case.cpp", "void f() {}");
  FakeCompiler patched("case \"$*\" in *-verify-machineinstrs*) kill -ABRT $$ ;; esac");
  EXPECT_EQ(shell("unwindle check case.cpp -c " + patched.command()).code, 0);
  EXPECT_THAT(shell("unwindle check case.cpp --baseline clang++-22 -c " + patched.command()).output,
              HasSubstr("regressed: compiler-crash"));
}

TEST_F(OldDialects, ExceptionSpecificationsCallUnexpected) {
  write("case.cpp", R"(// flags: -std=c++98
#include <cstdio>
#include <exception>
struct G { ~G() { std::printf("-g "); } };
void toInt() { std::printf("unexpected "); throw 7; }
void again() { throw; }
void onlyInt() throw(int) { G g; throw 'c'; }
void orBad() throw(std::bad_exception) { throw 'c'; }
void never() throw() { G g; throw 1; }
int main() {
  std::set_unexpected(toInt);
  try { onlyInt(); } catch (int n) { std::printf("c%d ", n); }
  std::set_unexpected(again);
  try { orBad(); } catch (std::bad_exception&) { std::printf("bad "); }
  never();
}
)");
  Outcome outcome = shell("unwindle run case.cpp");
  EXPECT_EQ(outcome.output, "-g unexpected c7 bad -g ");
  EXPECT_THAT(outcome.errors, HasSubstr("terminate"));
  EXPECT_EQ(shell("unwindle check case.cpp -c g++-12 -c 'clang++-22 -O2'").code, 0);
}

TEST_F(OldDialects, DestructorsMayThrowAndCopiesMayStay) {
  write("case.cpp",
        "// flags: -std=c++98\nstruct S { S(); S(const S&); ~S(); };\nvoid f() { S s = S(); }\n");
  EXPECT_THAT(shell("unwindle run case.cpp").output, HasSubstr("[~S#1=throw]"));
  EXPECT_EQ(
      shell(
          "unwindle check case.cpp -c g++-12 -c 'clang++-22 -fno-elide-constructors' --path seed=0")
          .code,
      0);
}

TEST_F(UpstreamTest, AnInitializerOutsideTheModelStopsOnlyEntriesThatUseGlobals) {
  write("case.cpp",
        leak + "struct B { int bits : 3; };\nint count = 1;\nint& later = (count += B{2}.bits);\n"
               "A global(7);\nint uses() { return count; }\nvoid plain() { A a(1); }\n");
  for (const char* target :
       {"x86_64-linux-gnu", "x86_64-pc-windows-msvc", "x86_64-w64-windows-gnu"})
    EXPECT_THAT(
        shell(std::string("unwindle check case.cpp -c 'clang++-22 -O2 --target=") + target + "'")
            .output,
        AllOf(HasSubstr("'v' is never destroyed"), HasSubstr("uses: unsupported"),
              HasSubstr("plain agrees")));
}

TEST_F(UpstreamTest, AHeaderThatAsksWhatCannotBePassedOnBlamesNobody) {
  write("case.cpp", "#include \"part.h\"\nint f() { return n; }\n");
  for (auto [condition, code] : {std::pair("__has_include(<new>)", 0),
                                 {"__GNUC__ > 4", 0},
                                 {"__has_builtin(__builtin_assume)", 3}}) {
    write("part.h",
          std::string("#if ") + condition + "\nenum { n };\n#else\nenum { m, n };\n#endif\n");
    EXPECT_EQ(shell("unwindle check case.cpp -c g++-12").code, code) << condition;
  }
}

TEST_F(UpstreamTest, ADynamicCastNeedsTypeinfoOnlyWhereItFails) {
  write("case.cpp", "struct B { virtual void v() {} };\nstruct C : B { int n = 3; };\n"
                    "int good() { C c; return dynamic_cast<C&>(static_cast<B&>(c)).n; }\n"
                    "int bad() { B b; return dynamic_cast<C&>(b).n; }\n");
  EXPECT_THAT(shell("unwindle check case.cpp -c g++-12").output,
              AllOf(HasSubstr("good agrees"), HasSubstr("bad: unsupported")));
}

TEST_F(IrCase, IsCheckedReducedAndBlamedAgainstItsOwnMeaning) {
  write("case.cpp", "struct G { ~G(); };\nvoid work();\nvoid other() { work(); }\n"
                    "void f() { work(); G g; work(); }\n");
  ASSERT_EQ(shell("clang++-22 -S -emit-llvm case.cpp").code, 0);
  FakeCompiler faulty(
      R"(sed '/call void @_ZN1GD1Ev/d' "$source" | clang++-22 -w -xir -c - -o "$object"; exit)");
  std::string arguments = " case.ll -c " + faulty.command();
  Outcome checked = shell("unwindle check" + arguments);
  EXPECT_EQ(checked.code, 1);
  EXPECT_THAT(checked.output, HasSubstr("other agrees"));
  EXPECT_THAT(shell("unwindle blame --bug-report" + arguments).output,
              AllOf(HasSubstr("```llvm"), HasSubstr("back end")));
  EXPECT_EQ(shell("unwindle reduce" + arguments).code, 0);
  EXPECT_THAT(read("case.reduced.ll"), AllOf(HasSubstr("_ZN1GD1Ev"), Not(HasSubstr("other"))));
  EXPECT_EQ(shell("unwindle check case.reduced.ll -c clang++-22").code, 0);
}

TEST_F(ForeignTarget, IsProvedWhereItsIrIsModelledAndNeverPasses) {
  write("case.cpp", leak + "void g() { A a(1); }\n");
  EXPECT_THAT(
      shell("unwindle check case.cpp -c 'clang++-22 --target=aarch64-pc-windows-msvc'").output,
      AllOf(HasSubstr("'v' is never destroyed"), HasSubstr("its IR is proved right"),
            HasSubstr("1 miscompiled, 1 inconclusive")));
  FakeCompiler crashing("kill -SEGV $$");
  EXPECT_THAT(shell("unwindle check case.cpp -c '" + crashing.command() + " -m32'").output,
              HasSubstr("compiler-crash"));
}

} // namespace
} // namespace unwindle::harness
