#include "harness/tests/shell.h"

#include <llvm/ADT/StringExtras.h>

namespace unwindle {
namespace {

using llvm::json::Object;
using system::Outcome;
using testing::HasSubstr;

using CommandLine = Shell;

TEST_F(CommandLine, TheReadmeShowsARealReport) {
  std::string readme = system::readSource(UNWINDLE_SOURCE_DIR "/README.md").text;
  write("case.cpp", llvm::StringRef(readme).split("```cpp\n").second.split("```").first.str());
  auto [command, report] = llvm::StringRef(readme)
                               .split("```console\n$ build/bin/")
                               .second.split("```")
                               .first.split('\n');
  Outcome outcome = shell(command.str());
  EXPECT_EQ(outcome.output, report.str());
  EXPECT_EQ(outcome.code, 1);
}

TEST_F(CommandLine, AReplayLineShowsTheSameFault) {
  write("it's a $case.cpp", leak);
  Outcome first = shell("unwindle check *.cpp -c 'clang++-22 -O2'");
  Outcome again =
      shell(llvm::StringRef(first.output).split("  replay    ").second.split('\n').first.str());
  EXPECT_EQ(again.code, 1);
  EXPECT_EQ(again.output, first.output);
}

TEST_F(CommandLine, JsonHasOneResultForEachEntryAndCompiler) {
  write("case.cpp", leak + "namespace n { void g() {} }");
  Outcome outcome = shell("unwindle check case.cpp --json -c g++-12 -c clang++-22");
  std::vector<std::string> rows;
  Object top = json(outcome);
  for (const llvm::json::Value& value : *top.getArray("results")) {
    const Object& result = *value.getAsObject();
    EXPECT_EQ(result.getString("file"), "case.cpp");
    EXPECT_EQ(result.getBoolean("exhaustive"), true);
    rows.push_back(llvm::join_items(" ", *result.getString("entry"), *result.getString("compiler"),
                                    *result.getString("verdict"),
                                    std::to_string(*result.getInteger("paths"))));
  }
  EXPECT_THAT(rows, testing::ElementsAre("f g++-12 agrees 5", "f clang++-22 miscompiled 5",
                                         "n::g g++-12 agrees 1", "n::g clang++-22 agrees 1"));
}

TEST_F(CommandLine, RunPrintsOnlyTheOutputOfAClosedCase) {
  write("case.cpp", "#include <iostream>\nint main() { std::cout << N << std::endl; std::cerr << "
                    "'e'; return 3; }");
  Outcome outcome = shell("unwindle run case.cpp -- -DN=42");
  EXPECT_EQ(std::tie(outcome.code, outcome.output), std::tuple(0, "42\n"));
  EXPECT_THAT(outcome.errors, HasSubstr("exit(3)"));
}

TEST_F(CommandLine, CoreTextRunsLikeItsSource) {
  write("case.cpp", leak);
  Outcome outcome = shell("unwindle lower case.cpp --to core > case.core && unwindle run case.core "
                          "--path '~T#1=throw'");
  EXPECT_THAT(outcome.output, HasSubstr("T(2) A(1) ~T() throw ~A() escapes"));
}

TEST_F(CommandLine, WhatIsNotSettledExits3) {
  write("odd.cpp", "void f() { asm(\"int3\"); }");
  write("undefined.cpp", "int main() { int n; return n; }");
  write("lacks.cpp", "#ifndef __clang__\n#error needs Clang\n#endif\nvoid f() {}");
  for (const char* line :
       {"unwindle run odd.cpp", "unwindle lower odd.cpp", "unwindle check odd.cpp -c g++-12",
        "unwindle run undefined.cpp", "unwindle check undefined.cpp -c g++-12",
        "unwindle check lacks.cpp -c g++-12"})
    EXPECT_EQ(shell(line).code, 3) << line;
}

TEST_F(CommandLine, BadInputGetsOneMessageAndExit2) {
  write("case.cpp", leak);
  write("broken.cpp", "void f() { int }");
  write("empty.cpp", "");
  write("wide.cpp", std::string("\xff\xfei\0n\0t\0", 8));
  write("plugin.cpp", "// flags: -fplugin=x.so\nvoid f() {}");
  for (auto [arguments, cause] : std::initializer_list<std::pair<const char*, const char*>>{
           {"check missing.cpp", "missing.cpp: No such file"},
           {"check broken.cpp", "broken.cpp:1:16"},
           {"check empty.cpp", "nothing to run"},
           {"check wide.cpp", "UTF-16"},
           {"check plugin.cpp", "-fplugin"},
           {"check /dev/zero", "device"},
           {"check case.cpp -c no-such-compiler", "no-such-compiler"},
           {"check case.cpp -c 'g++-12 -fnonsense'", "-fnonsense"},
           {"check case.cpp --nonsense", "--nonsense"},
           {"check case.cpp --entry g", "the entries are: f"},
           {"run case.cpp --path 'B#1=throw'", "the names are"},
           {"run case.cpp -- -fnonsense", "-fnonsense"},
           {"lower case.cpp --to basic", "basic"},
           {"fuzz --time soon", "soon"},
           {"fuzz -o case.cpp/findings", "cannot make the folder"},
           {"reduce case.cpp -c g++-12", "shows no fault"},
           {"reduce case.cpp -c clang++-22 -o ./case.cpp", "may not be the case itself"},
           {"blame case.cpp -c clang++-22 --signature '*/extra/*'", "there are: clang/linux/"},
           {"report .", "there is no campaign"},
           {"fuzz --config case.cpp", "case.cpp:1: "},
           {"gen --functions 0", "--functions"},
           {"stress --generator csmith", "--generator"},
           {"", "name a command"}}) {
    Outcome outcome = shell(std::string("unwindle ") + arguments);
    EXPECT_EQ(std::tie(outcome.code, outcome.output), std::tuple(2, "")) << arguments;
    EXPECT_THAT(outcome.errors, HasSubstr(cause));
    EXPECT_EQ(llvm::count(outcome.errors, '\n'), 1) << outcome.errors;
  }
}

TEST_F(CommandLine, AFileAsPeopleSaveItGivesTheSameResult) {
  std::string clean = "// flags: -std=c++20\n#if __cplusplus > 201703L\n" + leak + "#endif // x\n";
  std::string saved =
      "\xEF\xBB\xBF" +
      llvm::join(llvm::to_vector(llvm::split(llvm::StringRef(clean).drop_back(2), '\n')), "\r\n") +
      "d\xe9j\xe0";
  std::vector<std::string> reports;
  for (const std::string& text : {clean, saved}) {
    write("case.cpp", text);
    reports.push_back(shell("unwindle check case.cpp -c clang++-22").output);
  }
  EXPECT_THAT(reports[0], HasSubstr("'v' is never destroyed"));
  EXPECT_EQ(reports[0], reports[1]);
}

TEST_F(CommandLine, CoreTextIrAndSettingsMayBeSavedOnWindowsToo) {
  write("case.cpp", leak);
  write("settings", "# d\u00e9j\u00e0\n[budget]\n\tfunctions = 2\nstatements = 1\n");
  std::string save = R"( | sed '1s/^/\xEF\xBB\xBF/; s/$/\r/; s/^  /\t/' | head -c -2 >)";
  ASSERT_EQ(shell("mkdir 'my cases' && unwindle lower case.cpp" + save + "'my cases/A.CORE' && " +
                  "clang++-22 -S -emit-llvm case.cpp -o -" + save + "'my cases/A.LL' && " +
                  "cat settings" + save + "'my cases/a.toml'")
                .code,
            0);
  for (const char* file : {"'my cases/A.CORE'", "'my cases/A.LL'"})
    EXPECT_THAT(shell(std::string("unwindle check -c clang++-22 ") + file).output,
                HasSubstr("agrees on clang++-22 (5 paths"));
  EXPECT_EQ(
      json(shell("unwindle fuzz --config 'my cases/a.toml' -c clang++-22 --seed 4 --json -o 'a b'"))
          .getInteger("functions"),
      2);
}

TEST_F(CommandLine, ProveTakesACompilerOrTwoFiles) {
  write("case.cpp", leak);
  EXPECT_EQ(shell("unwindle prove case.cpp -c clang++-22").code, 1);
  EXPECT_EQ(shell("unwindle prove case.cpp case.cpp").code, 0);
  EXPECT_EQ(shell("unwindle prove case.cpp case.cpp -c clang++-22").code, 2);
}

TEST_F(CommandLine, GenGivesTheSameCaseEachTime) {
  EXPECT_EQ(shell("unwindle gen --seed 5 > a.cpp && unwindle gen --seed 5 | cmp - a.cpp && "
                  "unwindle run a.cpp --paths 2")
                .code,
            0);
}

TEST_F(CommandLine, DoctorSaysWhatWorks) {
  Outcome outcome = shell("unwindle doctor -c g++-12 -c no-such-compiler");
  EXPECT_THAT(outcome.output,
              testing::ContainsRegex("g\\+\\+-12 +works.*no-such-compiler +does not work"));
}

} // namespace
} // namespace unwindle
