#include "lowering/driver/diagnostics.h"
#include "oracle/input_error.h"
#include "oracle/syntax/tokens.h"

#include <gmock/gmock.h>

#include <csignal>
#include <fmt/format.h>
#include <random>

namespace unwindle::lowering {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using enum driver::Failure::Kind;

TEST(Flags, AQuotedArgumentSplitsBackToItself) {
  std::mt19937 random(1);
  const std::string alphabet = "a '\"$;*#=-";
  for (int round = 0; round < 100; ++round) {
    std::string argument(1 + (random() % 8), ' ');
    for (char& character : argument)
      character = alphabet[random() % alphabet.size()];
    EXPECT_EQ(system::run({{"sh", "-c", "printf %s " + driver::quoteForShell(argument)}}).output,
              argument);
    EXPECT_THAT(driver::splitCommand("cc " + driver::quoteForShell(argument)),
                ElementsAre("cc", argument));
  }
}

TEST(Flags, ComeFromTheCaseHoweverItIsTyped) {
  for (const char* text : {"// flags: -std=c++20 -DN=1\n", "//flags:\t-std=c++20  -DN=1\r\n",
                           "  // Flags: -std=c++20\n// flags: -DN=1"})
    EXPECT_THAT(driver::flagsOf({"a.cpp", text}), ElementsAre("-std=c++20", "-DN=1")) << text;
}

TEST(Flags, ACaseCannotLoadCodeOrWriteFiles) {
  for (const char* flag : {"-fplugin=x.so", "-fpass-plugin=x.so", "-o out", "-Wl,-Map=out",
                           "-Wp,-MD,out", "-B/x", "-Xclang -load", "-O2 @file", "-fdump-tree-all",
                           "-wrapper sh", "-include x", "-mllvm -x", "-specs=x"})
    EXPECT_THROW(driver::flagsOf({"a.cpp", std::string("// flags: ") + flag}), InputError) << flag;
}

TEST(Flags, TheCommandWinsOverTheCase) {
  EXPECT_THAT(driver::combine({"cc"}, {}), ElementsAre("cc", "-std=c++17"));
  EXPECT_THAT(driver::combine({"cc"}, {"-std=c++20"}), ElementsAre("cc", "-std=c++20"));
  EXPECT_THAT(driver::combine({"cc", "-O0", "-std=c++23"}, {"-std=c++20", "-O2", "-fwrapv"}),
              ElementsAre("cc", "-O0", "-std=c++23", "-fwrapv"));
}

TEST(Compiler, RefusesWhatCannotWork) {
  for (const char* command : {"", "no-such-compiler", "g++-12 -fno-such-flag", "true", "g++-12 -c",
                              "g++-12 -fno-enforce-eh-specs"})
    EXPECT_THROW(driver::Compiler{command}, InputError) << command;
}

TEST(Compiler, ProbesTheProfile) {
  driver::Compiler compiler("g++-12 -fno-exceptions -DN=2");
  EXPECT_FALSE(compiler.hasExceptions());
  Profile profile = std::get<driver::Toolchain>(compiler.configure({})).profile;
  EXPECT_THAT(profile.flags, Contains("-DN=2"));
  EXPECT_THAT(profile.libraryIncludes, Contains(HasSubstr("/c++/12")));
  EXPECT_FALSE(profile.isClang);
  EXPECT_EQ(std::get<driver::Failure>(compiler.configure({"-std=c++99"})).kind, Lacks);
  EXPECT_THAT(std::get<driver::Toolchain>(compiler.configure({"-m32"})).profile.foreignTriple,
              HasSubstr("86"));
}

TEST(Compiler, DecidesEachConditionInPlace) {
  driver::Toolchain gcc = std::get<driver::Toolchain>(driver::Compiler("g++-12").configure({}));
  auto decided = gcc.decideConditions(
      {"a.cpp",
       "#ifdef __clang__\na\n# elif __GNUC__ > \\\n 4 /* x\n*/\nb\n#endif\n/*\n#if 0\n*/"});
  EXPECT_EQ(std::get<std::string>(decided),
            "#if 0           \na\n# elif 1           \n   /* x\n*/\nb\n#endif\n/*\n#if 0\n*/");
  EXPECT_EQ(std::get<driver::Failure>(
                gcc.decideConditions({"a.cpp", "#ifndef __clang__\n#error no\n#endif\n"}))
                .kind,
            Lacks);
}

TEST(Diagnostics, NoWordOfTheCaseDecides) {
  const std::array words{"internal compiler error: x",
                         "Assertion `x' failed.",
                         "bad_alloc",
                         "LLVM ERROR: x",
                         "Killed",
                         "out of memory",
                         "No space left on device",
                         "PLEASE submit a bug report",
                         "a:1: internal compiler error: b",
                         "error in backend: x",
                         "UNREACHABLE executed"};
  for (std::string word : words) {
    std::string name = word + ".cpp";
    auto kindOf = [&](int status, const std::string& errors) {
      return driver::classify({system::Outcome::Kind::Exited, status, "", errors}, name).kind;
    };
    EXPECT_EQ(
        kindOf(4, fmt::format("{0}: In function 'f':\n{0}:1:1: internal compiler error: in g\n",
                              name)),
        Crashed)
        << word;
    EXPECT_EQ(kindOf(1, fmt::format("{}:1:1: error: expected ';'\n{}\n  ^~\n", name, word)),
              Rejected)
        << word;
    EXPECT_EQ(kindOf(1, fmt::format("{}:1:1: error: static assertion failed: {}", name, word)),
              Rejected)
        << word;
  }
}

TEST(Diagnostics, TheMachinesTroublesAreNotTheCompilers) {
  auto kindOf = [](const char* errors) {
    return driver::classify({system::Outcome::Kind::Exited, 1, "", errors}).kind;
  };
  EXPECT_EQ(kindOf("a.cpp:1:1: internal compiler error: Segmentation fault"), Crashed);
  EXPECT_EQ(kindOf("a.cpp:1:1: error: expected ';'\n    1 | // internal compiler error"), Rejected);
  EXPECT_EQ(kindOf("a.cpp:1:1: sorry, unimplemented: this"), Lacks);
  EXPECT_EQ(kindOf("g++: fatal error: Killed signal terminated program cc1plus"), NoAnswer);
  EXPECT_EQ(kindOf("g++: internal compiler error: CPU time limit exceeded signal terminated "
                   "program cc1plus"),
            NoAnswer);
  EXPECT_EQ(
      kindOf("fatal error: error in backend: IO failure on output stream: No space left on device"),
      NoAnswer);
  for (const char* message :
       {"g++: fatal error: cannot execute 'cc1plus': execvp: No such file or directory",
        "error: error reading 'a.cpp'", "clang: error while loading shared libraries: libLLVM.so",
        "a.cpp:1:1: fatal error: a.h: Input/output error"})
    EXPECT_EQ(kindOf(message), NoAnswer) << message;
  EXPECT_EQ(driver::classify({system::Outcome::Kind::Exited, 128 + SIGSEGV}).kind, Crashed);
  EXPECT_EQ(kindOf(""), NoAnswer);
  EXPECT_EQ(driver::classify({system::Outcome::Kind::Signalled, SIGSEGV}).kind, Crashed);
  EXPECT_EQ(driver::classify({system::Outcome::Kind::Signalled, SIGKILL}).kind, NoAnswer);
  EXPECT_EQ(driver::classify({system::Outcome::Kind::TimedOut}).kind, NoAnswer);
}

TEST(Tokens, MainIsFoundHoweverItIsLaidOut) {
  EXPECT_TRUE(syntax::mentionsMain("int\nmain ()\n{}"));
  EXPECT_FALSE(
      syntax::mentionsMain("// int main()\nvoid f(A a) { a.main(); A::main(); domain(); }"));
}

} // namespace
} // namespace unwindle::lowering
