// Runs the commands of docs/recipes.md as they stand, on files that stand in for a user's.

#include "harness/targets/windows/wine.h"
#include "harness/tests/fake_compiler.h"
#include "harness/tests/shell.h"
#include "lowering/driver/discovery.h"

#include <llvm/ADT/StringExtras.h>

namespace unwindle::harness {
namespace {

using system::Outcome;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const std::string guarded = "struct G { ~G(); };\nvoid work();\nvoid f() { G g; work(); }\n";

class Recipes : public Shell {
protected:
  /// The lines of the blocks in this language, under this heading.
  static std::vector<std::string> linesUnder(const std::string& heading,
                                             const std::string& language = "sh") {
    std::string page = system::readSource(UNWINDLE_SOURCE_DIR "/docs/recipes.md").text;
    llvm::StringRef section =
        llvm::StringRef(page).split("## " + heading).second.split("\n## ").first;
    std::vector<std::string> lines;
    for (llvm::StringRef part : llvm::split(section, "```"))
      if (part.consume_front(language + "\n"))
        for (llvm::StringRef line : llvm::split(part.rtrim(), '\n'))
          lines.push_back(line.str());
    return lines;
  }

  void setBuild(const std::string& compiler) const {
    EXPECT_EQ(
        shell("mkdir -p build/bin && ln -sf \"$(command -v " + compiler + ")\" build/bin/clang++")
            .code,
        0);
  }
};

TEST_F(Recipes, APatchIsHeldToItsBaseline) {
  std::string command = linesUnder("Did my patch").at(0);
  // The first cases of the corpus have handlers, and some of the bugs that Clang has anyway.
  write("unwindle.toml", "[budget]\nfunctions = 12\nreductions = 1\n");
  FakeCompiler patched(editingIr("/call void @__cxa_end_catch/d"));
  setBuild(patched.command());
  llvm::json::Object report = json(shell(command + " --json"));
  ASSERT_EQ(report.getArray("findings")->size(), 1);
  EXPECT_THAT(report.getArray("findings")->front().getAsObject()->getString("signature")->str(),
              HasSubstr("/exception-object/"));

  setBuild("clang++-22");
  Outcome unpatched = shell("rm -r patch; " + command);
  EXPECT_EQ(unpatched.code, 3) << "so short a run gets no further than the corpus";
  EXPECT_THAT(unpatched.output, AllOf(HasSubstr("wrong-in-both"), Not(HasSubstr("regressed"))));
}

TEST_F(Recipes, AFolderOfTestsIsTakenUnchanged) {
  setBuild("clang++-22");
  shell("mkdir -p clang/test/CodeGenCXX/Inputs");
  auto test = [&](const std::string& name, const std::string& text) {
    write("clang/test/CodeGenCXX/" + name, text);
  };
  test("old.cpp", "// RUN: %clang_cc1 -std=c++98 -triple i386-linux -DBODY='G g; work();' \\\n"
                  "// RUN:   -fcxx-exceptions -fexceptions -emit-llvm %s -o - | FileCheck %s\n"
                  "struct G { ~G(); };\nvoid work();\nvoid f() throw(int) { BODY }\n");
  test("sema.cpp",
       "// RUN: %clang_cc1 -fsyntax-only -verify %s\nint x = y; // expected-error {{y}}\n");
  test("gcc.C", "// { dg-do compile { target c++20 } }\nvoid g(auto) {}\nvoid h() { g(1); }\n");
  test("error.C", "int x = y; // { dg-error \"y\" }\n");
  test("broken.cpp", "void f() { int }");
  test("odd.cpp", "void f() { asm(\"int3\"); }");
  test("Inputs/part.cpp", "}");
  std::vector<std::string> commands = linesUnder("Run it on");
  ASSERT_EQ(commands.size(), 2);
  for (const std::string& command : commands) {
    Outcome outcome = shell(command);
    EXPECT_EQ(outcome.code, 3) << outcome.errors;
    EXPECT_THAT(outcome.output,
                AllOf(testing::ContainsRegex("gcc.C:3:6: h( agrees|: proved)"),
                      HasSubstr("old.cpp:5:"), HasSubstr("broken.cpp:1:16"),
                      HasSubstr("sema.cpp: passed over"), HasSubstr("error.C: passed over"),
                      HasSubstr("1  inline assembly"), Not(HasSubstr("part.cpp"))));
  }
  EXPECT_EQ(shell("unwindle check clang/test/CodeGenCXX/old.cpp -c clang++-22 -c g++-12").code, 0);
}

TEST_F(Recipes, LitCallsIt) {
  write("lit.cfg", "import lit.formats\nconfig.name = 'ours'\nconfig.suffixes = ['.cpp']\n"
                   "config.test_format = lit.formats.ShTest()\n"
                   "config.substitutions.append(('%clangxx', 'clang++-22'))\n");
  write("lit.local.cfg", linesUnder("Run it on", "python").at(0));
  std::vector<std::string> lines = linesUnder("Run it on", "cpp");
  write("right.cpp", llvm::join(lines, "\n"));
  write("wrong.cpp", lines.at(0) + "\n" + lines.at(1) + "\n" + leak);
  Outcome outcome = shell(driver::llvmTool("lit") + " .");
  EXPECT_THAT(outcome.output,
              AllOf(HasSubstr("PASS: ours :: right.cpp"), HasSubstr("FAIL: ours :: wrong.cpp")))
      << outcome.errors;
}

TEST_F(Recipes, WhatAUserSentIsTaken) {
  write("report.cpp", "#include <stdarg.h>\n" + leak);
  write("guarded.cpp", guarded);
  write("crash.cpp", guarded + "#pragma clang __debug crash\n");
  write("program.cpp", "#include <cstdio>\nstruct B { int x : 3; };\n"
                       "int main() { B b{__GNUC__ > 4}; std::printf(\"%d\", b.x); }\n");
  ASSERT_EQ(
      shell("clang++-22 -E report.cpp -o report.ii && clang++-22 -S -emit-llvm guarded.cpp -o "
            "module.ll && ! TMPDIR=. clang++-22 -c crash.cpp && mv crash-*.sh crash-4f2a1c.sh")
          .code,
      0);
  std::vector<std::string> commands = linesUnder("A user sent");
  std::vector<std::pair<int, std::string>> expected{
      {1, "'v' is never destroyed"},
      {0, "/crash/"},
      {3, "it differs from g++-12: 0 exit(0) in place of 1 exit(0)"},
      {0, "f agrees on llc-22 -O2"},
      {3, "cannot be run here; it compiles"}};
  for (auto [command, wanted] : llvm::zip_equal(commands, expected)) {
    Outcome outcome = shell(command);
    EXPECT_EQ(outcome.code, wanted.first) << command << outcome.errors;
    EXPECT_THAT(outcome.output, HasSubstr(wanted.second));
  }
  EXPECT_THAT(read("small.cpp"), AllOf(HasSubstr("__debug crash"), Not(HasSubstr("work"))));
}

// No Windows compiler is to be had, so `cl` and `link` are batch files that deliver our builds.
TEST_F(Recipes, AnExportComesBackFromWine) {
  write("case.cpp", leak + "void work();\nvoid g() { A a(1); try { work(); } catch (int) {} }\n");
  std::vector<std::string> commands = linesUnder("Does it happen");
  ASSERT_EQ(shell(commands.at(0)).code, 0);
  EXPECT_THAT(shell(commands.at(1)).errors, HasSubstr("run.bat has not been run"));
  ASSERT_EQ(shell("cd trip/1-case && clang-cl-22 /O2 @compile.rsp && " +
                  driver::llvmTool("lld-link") +
                  " @link.rsp && mv case.obj built.obj && mv program.exe built.exe")
                .code,
            0);
  write("trip/1-case/cl.bat", "if \"%1 %2\"==\"/O2 @compile.rsp\" copy built.obj case.obj\r\n");
  write("trip/1-case/link.bat", "if \"%1\"==\"@link.rsp\" copy built.exe program.exe\r\n");
  std::vector<std::string> words{"cmd", "/c"};
  for (std::string line = linesUnder("Does it happen", "bat").at(0);
       llvm::StringRef word : llvm::split(line, ' '))
    words.push_back(word.str());
  EXPECT_TRUE(
      system::run(targets::Wine::shared()->commandToRun(words, folder.path(), "")).succeeded());

  Outcome outcome = shell(commands.at(1));
  EXPECT_EQ(outcome.code, 1) << outcome.output << outcome.errors;
  EXPECT_THAT(outcome.output, AllOf(HasSubstr("miscompiled by cl /O2: 'v' is never destroyed"),
                                    HasSubstr("under Wine"), HasSubstr("g agrees on cl /O2")));
  EXPECT_THAT(shell("truncate -s 40 trip/1-case/traces && " + commands.at(1)).output,
              AllOf(HasSubstr("damaged"), Not(HasSubstr("agrees"))));
}

} // namespace
} // namespace unwindle::harness
