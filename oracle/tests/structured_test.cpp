// Microsoft's ABI, structured exceptions and C, in the oracle alone.

#include "generators/tests/basic_case.h"
#include "oracle/judge/execution.h"
#include "oracle/tests/loaded.h"
#include "oracle/text/parser.h"
#include "oracle/text/printer.h"

#include <gmock/gmock.h>

namespace unwindle {
namespace {

using machine::Hazard;
using machine::Status;

Profile msvc(std::vector<std::string> flags = {"-std=c++17"}) {
  return {.flags = std::move(flags), .platform = core::Platform::Msvc};
}

const std::string declarations = "struct A { A(int); ~A(); }; struct L { ~L() noexcept(false); };\n"
                                 "void work(); int ask() noexcept; void note(int) noexcept;\n";

TEST(Structured, AFilterHasThreeAnswers) {
  Loaded loaded(declarations +
                    "void f() { __try { __try { work(); note(1); } __finally { note(2); } }"
                    " __except (ask()) { note(3); } }",
                msvc());
  std::string raises = "work#1=throw:0xe0000001,ask#1=";
  EXPECT_EQ(loaded.trace(raises + "1"), "work() raise(0xe0000001) ask()=1 note(2) note(3) returns");
  EXPECT_EQ(loaded.trace(raises + "0"),
            "work() raise(0xe0000001) ask()=0 note(2) escapes(0xe0000001)");
  EXPECT_EQ(loaded.trace(raises + "-1"),
            "work() raise(0xe0000001) ask()=-1 note(1) note(2) returns");
}

TEST(Structured, TheEnvironmentRaisesEachCodeThatIsTestedAndOneMore) {
  Loaded loaded(
      declarations +
          "void f() { __try { work(); } __except (_exception_code() == 0xe0000001) { note(1); } }",
      msvc());
  EXPECT_EQ(loaded.trace("work#1=throw:0xe0000001"), "work() raise(0xe0000001) note(1) returns");
  EXPECT_EQ(loaded.trace("work#1=throw:0xe0000002"),
            "work() raise(0xe0000002) escapes(0xe0000002)");
  EXPECT_EQ(paths::explore(loaded.code, loaded.entry).unreachedLines.size(), 0);
}

TEST(Structured, AnExceptionThatReplacesAnUnwindingMayStayInsideItsFinally) {
  Loaded loaded(declarations +
                    "void f() { __try { work(); } __finally { __try { __try { work(); }"
                    " __finally { work(); } } __except (ask()) { note(1); } note(2); } }",
                msvc());
  EXPECT_EQ(loaded.trace("work#1=throw,work#2=throw,ask#1=0,work#3=throw,ask#2=1"),
            "work() throw work() throw ask()=0 work() throw ask()=1 note(1) note(2) escapes");
}

TEST(Structured, AHandlerSeesTheCodeThatItsFilterAccepted) {
  Loaded loaded(declarations + "void f() { __try { __try { work(); } __finally { work(); } }"
                               " __except (_exception_code() == 0xe0000001 ? 1 : -1) { "
                               "note(_exception_code() & 15); } }",
                msvc());
  EXPECT_EQ(loaded.trace("work#1=throw:0xe0000001,work#2=throw:0xe0000002"),
            "work() raise(0xe0000001) work() raise(0xe0000002) note(1) returns");
}

TEST(Structured, AJumpOutOfAFinallyReplacesTheExit) {
  Loaded loaded(declarations + "int f() { __try { work(); return 1; } __finally { return 2; } }",
                msvc());
  EXPECT_EQ(loaded.trace(""), "work() returns(2)");
  EXPECT_EQ(loaded.trace("work#1=throw"), "work() throw returns(2)");
}

TEST(Structured, ANullStoreFaultsOnlyUnderEha) {
  std::string source =
      declarations + "void f(volatile int* p) { try { A a(1); *p = 1; } catch (...) { note(2); } }";
  EXPECT_EQ(Loaded(source, msvc({"-fasync-exceptions"})).trace("arg.p#1=null"),
            "A(1) ~A() note(2) returns");
  Loaded plain(source, msvc());
  EXPECT_NE(paths::explore(plain.code, plain.entry).undefinedPaths, 0);
}

TEST(Structured, PathsTellWhatTheyDependOn) {
  std::pair<const char*, Hazard> examples[] = {
      {"__try { __try { work(); } __except (1) {} } __finally { note(1); }",
       Hazard::ExceptInsideFinally},
      {"L l; work();", Hazard::ThrowDuringUnwinding},
      {"if (ask()) throw;", Hazard::RethrowOfNothing}};
  for (auto [body, hazard] : examples) {
    Loaded loaded(declarations + "void f() { " + body + " }", msvc());
    std::vector<machine::Hazards> hazards = paths::explore(loaded.code, loaded.entry).hazards;
    EXPECT_THAT(std::set(hazards.begin(), hazards.end()), testing::ElementsAre(0, bitOf(hazard)))
        << body;
  }
}

TEST(Structured, AllocaLastsUntilItsFunctionIsLeft) {
  Loaded loaded("static int* leak() { int* p = (int*)__builtin_alloca(4); *p = 1; return p; }\n"
                "int f() { return *leak(); }");
  EXPECT_EQ(paths::explore(loaded.code, loaded.entry).stopReason->status, Status::Undefined);
}

TEST(Structured, GeneratedCasesAreModelledAndSurviveTheirTextForm) {
  for (uint64_t seed = 0; seed < 8; ++seed) {
    bool isAsynchronous = seed % 2 == 0;
    Case read = readCase({"case.cpp", generators::basicCase({.seed = seed,
                                                             .functions = 6,
                                                             .structured = true,
                                                             .nullStores = isAsynchronous,
                                                             .jumpsOutOfFinally = seed % 4 == 1})},
                         msvc({isAsynchronous ? "-fasync-exceptions" : "-std=c++17"}));
    EXPECT_TRUE(core::text::parse(core::text::print(read.program), "printed.core") == read.program)
        << seed;
    machine::Code code(read.program);
    for (const core::Entry& entry : read.program.entries) {
      std::optional<paths::StopReason> stopReason = paths::explore(code, entry, 64).stopReason;
      EXPECT_TRUE(!stopReason || stopReason->isUnspecified)
          << seed << " " << entry.name << ": " << stopReason->reason;
    }
  }
}

std::string outputOfC(const std::string& text) {
  Case read = readCase({"case.c", "int printf(const char*, ...);\n" + text}, {{"-std=gnu17"}});
  machine::Code code(read.program);
  const core::Entry& entry = read.program.entries[0];
  if (std::optional<paths::StopReason> stopReason = paths::explore(code, entry).stopReason)
    return stopReason->reason;
  std::string output;
  for (const machine::Event& event : judge::execute(code, entry, {}).events)
    if (event.kind == core::EventKind::Output)
      output += static_cast<char>(event.id);
  return output;
}

TEST(C, HasItsOwnTypesAndValueCategories) {
  EXPECT_EQ(
      outputOfC(
          R"(int main() { printf("%zu %zu %d", sizeof 'a', sizeof(1 < 2), !0.5 + (2 && 3.0) + (&main ? 2 : 0)); })"),
      "4 4 3");
  EXPECT_EQ(outputOfC(R"(struct P { int x, y; }; struct P make(int n) { return (struct P){n, 2}; }
int tentative; int tentative;
int main() { struct P a, b; int n; a = b = make(n = 3); ++tentative;
  int* p = (int[]){[1] = 5}; printf("%d %d %d %d", a.x + make(1).y, ++n, p[0] + p[1], tentative); })"),
            "5 4 5 1");
}

TEST(C, LeavesTheOrderOfAnAssignmentOpen) {
  EXPECT_THAT(outputOfC("int main() { int a[2], i = 0; a[i] = i++; }"),
              testing::HasSubstr("unsequenced"));
}

} // namespace
} // namespace unwindle
