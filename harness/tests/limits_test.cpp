// Each limit of docs/usage.md, under a cap on memory and time.

#include "harness/tests/checking.h"
#include "harness/tests/shell.h"

#include <fmt/format.h>

namespace unwindle {
namespace {

using testing::HasSubstr;

std::string repeated(std::string_view text, size_t count) {
  std::string all;
  while (count-- != 0)
    all += text;
  return all;
}

class Limits : public Shell {
protected:
  system::Outcome check(const std::string& text) const {
    write("case.cpp", "struct S { S(); ~S(); }; void g(); int n();\n" + text);
    return shell("ulimit -t 30; unwindle check case.cpp -c clang++-22 --paths 4 2>&1");
  }
  void expectRefusal(const std::string& text, int code, const std::string& cause) const {
    system::Outcome outcome = check(text);
    EXPECT_EQ(outcome.code, code) << cause;
    EXPECT_THAT(outcome.output, HasSubstr(cause));
  }
};

TEST_F(Limits, OfTheSourceAreNamedBeforeAnyCompilerRuns) {
  expectRefusal(repeated("// filler\n", 1'700'000), 2, "at most 16 MiB");
  expectRefusal(fmt::format("int f() {{ return {}n(); }}", repeated("!", 400'000)), 2,
                "nested at most 2,000 deep");
  expectRefusal(fmt::format("int v; int f() {{ return {}1; }}", repeated("v+", 300'000)), 2,
                "at most 500,000 tokens");
  expectRefusal(fmt::format("#define TWICE(x) x x\nvoid f() {{ {};{} }}", repeated("TWICE(", 40),
                            repeated(")", 40)),
                2, "at most 5 million tokens");
  expectRefusal("struct C { C() {} C(int) {} int m = (C(1), 2); }; void f() { C c(1); }", 2,
                "libraries crashed on it");
}

TEST_F(Limits, OfAPathLeaveTheEntryUnsettled) {
  for (const auto& [text, cause] : std::initializer_list<std::pair<std::string, std::string>>{
           {fmt::format("int v; int f() {{ return {}1; }}", repeated("v+", 2100)), "2000 deep"},
           {"void f() { S all[100000000]; }", "an object of 16 MiB"},
           {"void f() { new S[1000000000]; }", "an allocation of 16 MiB"},
           {"void f() { for (;;) new int[1000]; }", "more than 64 MiB"},
           {"int f(int k) { return f(k) + 1; }", "nested more than 20000 deep"},
           {"void f() { for (volatile int i = 0;;) i = 1; }", "more than 2000000 steps"},
           {"#include <cstdio>\nint main() { for (;;) puts(\"again and again\"); }", "1 MiB"}})
    expectRefusal(text, 3, cause);
}

TEST_F(Limits, OfANativeRunBlameNoCompiler) {
  expectRefusal("void f(int&) { for (int i = 0; i < 300; ++i) delete[] new char[10000000]; }", 3,
                "ran out of memory");
  auto recursion = [](const char* local, int depth) {
    return fmt::format("static void r(int k) {{ {}; b[0] = 1; if (k) r(k - 1); }}\n"
                       "void f() {{ r({}); }}",
                       local, depth);
  };
  expectRefusal(recursion("alignas(16384) volatile char b[1]", 15000), 3, "16 MiB of stack");
  write("case.cpp", recursion("volatile char b[4000]", 2500));
  EXPECT_EQ(shell("ulimit -s 8192; unwindle check case.cpp -c clang++-22").code, 3);
  write("case.cpp", "int v; void g(); void f() { g(); }");
  EXPECT_THAT(shell("ulimit -s 8192; unwindle check case.cpp -c " +
                    harness::rewriting("{ g(); }", "{ *(volatile int*)8 = 1; }").command())
                  .output,
              HasSubstr("SIGSEGV"));
}

TEST_F(Limits, AnIgnoredSigchldHidesNoCrash) {
  write("case.cpp", "void f() {}");
  harness::FakeCompiler crashes("kill -SEGV $$");
  EXPECT_THAT(
      shell("env --ignore-signal=CHLD unwindle check case.cpp -c " + crashes.command()).output,
      HasSubstr("1 compiler-crash"));
}

TEST_F(Limits, WhatIsJustWithinThemIsJudged) {
  for (const std::string& text :
       {fmt::format("void f() {}g();{}", repeated("{ S s; ", 200), repeated("}", 200)),
        fmt::format("int h(int); int f() {{ return {}1{}; }}", repeated("h(", 250),
                    repeated(")", 250)),
        std::string("void f() { for (;;) g(); }")}) {
    system::Outcome outcome = check(text);
    EXPECT_EQ(outcome.code, 0) << outcome.output;
  }
}

} // namespace
} // namespace unwindle
