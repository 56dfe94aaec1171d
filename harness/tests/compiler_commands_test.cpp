// A command means what the compiler takes it to mean.

#include "harness/tests/fake_compiler.h"
#include "harness/tests/shell.h"
#include "lowering/driver/compiler.h"
#include "lowering/driver/discovery.h"

#include <fmt/format.h>

namespace unwindle::harness {
namespace {

using system::Outcome;
using testing::AllOf;
using testing::HasSubstr;

const std::string guarded = "struct G { ~G(); };\nvoid work();\nvoid f() { G g; work(); }\n";

class CompilerCommand : public Shell {
protected:
  void script(const std::string& name, const std::string& text) const {
    write(name, "#!/bin/bash\n" + text + "\n");
    std::filesystem::permissions(folder / name, std::filesystem::perms::owner_all);
  }
  Outcome check(const std::string& command) const {
    return shell("unwindle check case.cpp -c '" + command + "'");
  }
};

TEST_F(CompilerCommand, ALanguageFlagCountsWhereverItComesFrom) {
  write("case.cpp", "void use(int);\nvoid f() { char c = -1; use(c); }");
  write("flags", "-funsigned-char\n");
  write("outer", "-O1 @flags");
  script("wrapped", R"(exec g++-12 -funsigned-char "$@")");
  for (const char* command :
       {"g++-12 @flags", "clang++-22 @outer", "clang++-22 --config=./flags", "./wrapped",
        "g++-12 --unsigned-char", "clang++-22 -Xclang -fno-signed-char", "clang-cl-22 /J"})
    EXPECT_EQ(check(command).code, 0) << command;
}

TEST_F(CompilerCommand, ItsOwnStandardWinsHoweverItIsSpelt) {
  write("case.cpp", "#if __cplusplus > 201703\nvoid twenty() {}\n#elif __cplusplus < 201103\n"
                    "void old() {}\n#else\nvoid seventeen() {}\n#endif\n");
  write("flags", "-std=c++20\n");
  script("wrapped", R"(exec clang++-22 -std=c++20 "$@")");
  for (auto [command, entry] :
       {std::pair("g++-12 --std c++20", "twenty"),
        {"clang++-22 --config=./flags", "twenty"},
        {"clang++-22 --config=./flags --target=x86_64-pc-windows-msvc", "twenty"},
        {"./wrapped", "twenty"},
        {"clang-cl-22 /clang:-std=c++20", "twenty"},
        {"clang-cl-22", "seventeen"},
        {"g++-12 -ansi", "old"}})
    EXPECT_THAT(check(command).output, HasSubstr(std::string(entry) + " agrees")) << command;
}

TEST_F(CompilerCommand, InexactArithmeticIsNotJudged) {
  write("case.cpp", "double get(); void use(double);\nvoid f() { use((get() + 1e30) - 1e30); }");
  for (const char* command :
       {"clang++-22 -O2 -ffp-model=fast", "clang-cl-22 /O2 /fp:fast", "clang++-22 -mdaz-ftz",
        "g++-12 -O2 -fassociative-math -fno-signed-zeros -fno-trapping-math"})
    EXPECT_THAT(check(command).output, HasSubstr("f: unsupported")) << command;
}

TEST_F(CompilerCommand, WhatIsNotModelledIsRefusedByName) {
  write("case.cpp", guarded);
  write("flags", "-fno-enforce-eh-specs");
  write("other.cpp", "void work() {}");
  ASSERT_EQ(shell("g++-12 -c other.cpp").code, 0);
  for (auto [command, name] :
       {std::pair("clang-cl-22 /EHs /vmg", "-fms-memptr-rep"),
        {"clang++-22 -fsjlj-exceptions", "sjlj"},
        {"clang++-22 -fseh-exceptions", "seh"},
        {"clang++-22 -fassume-nothrow-exception-dtor", "nothrow-exception-dtor"},
        {"g++-12 @flags", "-fno-enforce-eh-specs"},
        {"g++-12 -fno-implicit-templates", "-fno-implicit-templates"},
        {"g++-12 -fno-reg-struct-return", "struct-return"},
        {"g++-12 -static", "-static"},
        {"llc-22 -exception-model=sjlj", "sjlj"},
        {"clang++-22 other.cpp", "source files"},
        {"g++-12 other.o", "other.o"}}) {
    Outcome outcome = check(command);
    EXPECT_EQ(outcome.code, 2) << command;
    EXPECT_THAT(outcome.errors, HasSubstr(name));
  }
}

TEST_F(CompilerCommand, AnUnknownSettingLeadsToNoBlame) {
  write("case.cpp", leak);
  script("future", R"(exec clang++-22 "${@/-fnever-heard-of/-w}")");
  script("linking", R"(exec clang++-22 "$@" -Wl,--no-eh-frame-hdr)");
  for (auto [command, name] : {std::pair("./future -fnever-heard-of", "-fnever-heard-of"),
                               {"clang++-22 -fborland-extensions", "-fborland-extensions"},
                               {"./linking", "--no-eh-frame-hdr"},
                               {"clang++-22 -Wl,--defsym,a=0", "--defsym"}}) {
    Outcome outcome = check(command);
    EXPECT_EQ(outcome.code, 3) << command;
    EXPECT_THAT(outcome.output, HasSubstr(name));
  }
  EXPECT_EQ(shell("unwindle prove case.cpp -c './future -fnever-heard-of'").code, 3);
  EXPECT_EQ(shell("UNWINDLE_HARMLESS_FLAGS=-fnever-heard-of unwindle check case.cpp -c "
                  "'./future -fnever-heard-of'")
                .code,
            1);
  // What a driver passes on unasked is how it compiles C++.
  script("newer", R"(exec clang++-22 -fborland-extensions "$@")");
  EXPECT_EQ(check("./newer -O2").code, 1);
}

TEST_F(CompilerCommand, EverydayFlagsHideNoBug) {
  write("case.cpp",
        leak + "bool pick(); T g() { T a(1); T b(2); if (pick()) return T(3); return T(4); }");
  for (const char* command :
       {"clang++-22 -O3 -g -Wall -Werror -pipe -fPIC -march=x86-64-v2 -fstack-protector-strong",
        "clang++-22 -O3 -fvisibility=hidden -pthread -lm",
        "clang++-22 -O3 -ffunction-sections -Wl,--gc-sections,-z,relro",
        "clang++-22 -O2 -flto=thin -fuse-ld=lld -mllvm -enable-gvn-hoist",
        "clang++-22 -g -gz -z now -ffile-prefix-map=/a=/b -save-temps", "g++-12 -O2 -flto -no-pie",
        "x86_64-w64-mingw32-g++ -O2",
        "g++-11 -Os -g3 -fno-tree-dse -fipa-pta -mpopcnt --param max-unroll-times=2 -fchecking=2",
        "clang-cl-22 /O2 /EHsc /GS /W4 /Z7 /MD /Zc:inline /permissive- /bigobj /utf-8"})
    EXPECT_EQ(check(command).code, 1) << command << check(command).output;
}

TEST_F(CompilerCommand, WritesNothingBesideTheUsersFiles) {
  write("case.cpp", guarded);
  for (const char* command : {"clang++-22 -MD -save-temps -ftime-trace -save-stats",
                              "g++-12 -MMD -MF out -MT x -save-temps"})
    EXPECT_EQ(check(command).code, 0) << command;
  for (const char* command :
       {"g++-12 --output=out", "g++-12 -Wl,-o,out", "g++-12 -Xlinker -o -Xlinker out"})
    EXPECT_EQ(check(command).code, 2) << command;
  EXPECT_EQ(shell("ls").output, "case.cpp\n");
}

TEST_F(CompilerCommand, APrefixMapChangesTheNameOfTheFile) {
  write("case.cpp", "void use(int); void f() { use(sizeof __FILE__); }");
  EXPECT_EQ(check("g++-12 -ffile-prefix-map=case=x").code, 0);
}

TEST_F(CompilerCommand, TheFormOfMessagesHidesNoCrash) {
  write("case.cpp", "struct T { T(); T(const T&); };\nstruct H { T m; };\n"
                    "struct O { H h = (0, H{}); O() {} };\nvoid f() { O(); }");
  script("colourful", R"(exec g++-12 "$@" -fdiagnostics-color=always)");
  for (const char* command : {"./colourful", "g++-12 -fdiagnostics-format=json"})
    EXPECT_THAT(check(command).output, HasSubstr("compiler-crash")) << command;
}

TEST_F(CompilerCommand, LinksWithItsOwnLinker) {
  write("case.cpp", guarded);
  script("ld", R"(echo >> "${0%/*}/links"; exec /usr/bin/ld "$@")");
  script("wrapped", R"(exec clang++-22 -B"${0%/*}" "$@")");
  EXPECT_EQ(check("./wrapped -O2").code, 0);
  EXPECT_EQ(read("links"), "\n");
  EXPECT_EQ(check("g++-12 -fuse-ld=lld -B" + driver::llvmTool("")).code, 0);
}

TEST_F(CompilerCommand, ALibraryDoesNotTakeTheEnvironmentsPlace) {
  write("case.cpp", guarded);
  write("other.cpp", "void work() {}");
  ASSERT_EQ(shell("g++-12 -c other.cpp && ar rc libother.a other.o").code, 0);
  EXPECT_EQ(check("clang++-22 -fuse-ld=lld libother.a").code, 0);
  EXPECT_EQ(check("g++-12 -L. -lother").code, 0);
}

TEST_F(CompilerCommand, MayBeBuiltWithAsan) {
  write("case.cpp", guarded);
  write("asan.c", R"(#include <stdlib.h>
    #include <string.h>
    #include <sys/wait.h>
    #include <unistd.h>
    int main(int count, char** words) {
      char* block = malloc(1);
      for (int at = 0; at < count; ++at)
        if (getenv("FAULTY") && !strcmp(words[at], "-c"))
          return free(block), *block;
      block = 0;
      words[0] = "clang++-22";
      if (fork() == 0)
        execvp(words[0], words);
      wait(&count);
      return WEXITSTATUS(count);
    })");
  ASSERT_EQ(shell("gcc-12 -w -fsanitize=address asan.c -o asan-clang").code, 0);
  EXPECT_EQ(check("./asan-clang").code, 0);
  EXPECT_THAT(shell("FAULTY=1 unwindle check case.cpp -c ./asan-clang").output,
              AllOf(HasSubstr("compiler-crash"), HasSubstr("heap-use-after-free")));
}

TEST_F(CompilerCommand, ASlowFirstStartStretchesNoTimeout) {
  script("cold", R"(mkdir "$0.warm" 2>/dev/null && (ulimit -t 1; while :; do :; done)
    exec g++-12 "$@")");
  script("cold-query", R"(case "$*" in *-dM*) exec "${0%-query}" "$@";; esac; exec g++-12 "$@")");
  driver::Compiler compiler(folder / "cold-query");
  EXPECT_TRUE(std::filesystem::exists(folder / "cold.warm"));
  EXPECT_LT(std::get<driver::Toolchain>(compiler.configure({})).slowness, 9);
}

TEST_F(CompilerCommand, AFlakyCrashIsKept) {
  write("case.cpp", guarded + "void g() { G g; }\n");
  FakeCompiler compiler(
      R"(mkdir "$here/once" 2>/dev/null && echo 'Stack dump:' >&2 && kill -SEGV $$)");
  Outcome outcome = check(compiler.command());
  EXPECT_EQ(outcome.code, 1);
  EXPECT_THAT(outcome.output, AllOf(HasSubstr("did not crash again"), HasSubstr("Stack dump"),
                                    HasSubstr("2 agrees, 1 compiler-crash")));
}

TEST_F(CompilerCommand, BlameSaysNothingThatAWrapperMakesFalse) {
  write("case.cpp", leak);
  auto blame = [&](const std::string& flags) {
    write("wrapper", "#!/bin/sh\nexec clang++-22 \"$@\" " + flags);
    return shell("chmod +x wrapper; unwindle blame case.cpp -c ./wrapper").output;
  };
  EXPECT_THAT(blame(""), testing::AllOf(HasSubstr("-O0 is the lowest"), HasSubstr("fails on")));
  EXPECT_THAT(blame("-O2"),
              testing::AllOf(HasSubstr("front end"), testing::Not(HasSubstr("lowest")),
                             testing::Not(HasSubstr("fails on"))));
}

TEST_F(CompilerCommand, EveryBadCallStopsABisection) {
  write("case.cpp", guarded);
  for (const char* arguments :
       {"check case.cpp -c clang++-22 --exit-for bisect --signatur x", "check --exit-for=bisect",
        "chek case.cpp -c g++-12 --exit-for bisect", "check case.cpp -c g++-12 --exit-for bisec",
        "check case.cpp -c 'g++-12 -c' --exit-for bisect",
        "check absent.cpp -c g++-12 --exit-for bisect",
        "check case.cpp -c g++-12 --exit-for bisect --json",
        "check case.cpp -c g++-12 --exit-for bisect --path work#2=throw"})
    EXPECT_EQ(shell(std::string("unwindle ") + arguments).code, 128) << arguments;
}

TEST_F(CompilerCommand, AFolderGivesEverySuffixOfTheDrivers) {
  std::filesystem::create_directory(folder / "tests");
  for (const char* suffix : {"CPP", "cp", "c++", "C++", "CC", "CXX", "txt"})
    write(std::string("tests/a.") + suffix, "void f() {}");
  EXPECT_THAT(shell("unwindle check tests -c g++-12").output, HasSubstr("6 results: 6 agrees"));
}

TEST_F(CompilerCommand, AFolderIsFollowedThroughItsLinks) {
  shell(
      "mkdir tests other; ln -s ../other tests/link; ln -s . tests/loop; ln -s no tests/gone.cpp");
  write("other/a.cpp", "void f() {}");
  EXPECT_THAT(shell("unwindle check tests -c g++-12").output,
              HasSubstr("2 results: 1 agrees, 1 inconclusive"));
}

TEST_F(CompilerCommand, OnlyAHarmlessPragmaOrAttributeLeavesABlame) {
  const std::string guard = "struct G { ~G(); };\nvoid work();\n";
  write("forced.h", "#pragma GCC optimize(\"no-exceptions\")\n");
  write("case.cpp", guard + "void f() { G g; work(); }");
  EXPECT_THAT(check("g++-12 -include forced.h").output, HasSubstr("depends on the pragma"));
  write("case.cpp", guard + "[[gnu::optimize(\"no-exceptions\")]] void f() { G g; work(); }");
  EXPECT_EQ(check("g++-12").code, 3);
  write("case.cpp",
        "#pragma GCC optimize(\"O2\", \"no-inline\")\n" + leak +
            "bool pick(); T g() { T a(1); T b(2); if (pick()) return T(3); return T(4); }");
  EXPECT_EQ(check("g++-12").code, 1);
}

TEST_F(CompilerCommand, WhatIsNotModelledLeadsToNoBlame) {
  for (const char* text :
       {"void w() __asm__(\"v\"); void u() __asm__(\"v\"); void f() { w(); u(); }",
        "extern int x __asm__(\"y\"); int y; int f() { y = 7; return x; }",
        "#pragma redefine_extname w t\nextern \"C\" { void t(); void w(); } void f() { t(); w(); }",
        "void w(); asm(\".set _Z1wv, _Z1tv\"); void t() {} void f() { w(); }",
        "extern inline __attribute__((gnu_inline)) void i() {} void f() { i(); }",
        "__attribute__((error(\"no\"))) void w(); void f() { w(); }",
        "void w(); inline __attribute__((always_inline)) void r(int n) { w(); if (n) r(n - 1); }\n"
        "void f() { r(2); }",
        "#pragma GCC diagnostic ignored \"-Wattributes\"\nstruct G { ~G(); }; void w();\n"
        "[[gnu::optimize(\"no-exceptions\")]] void f() { G g; w(); }",
        "asm(\".error \\\"x\\\"\"); void f() {}"}) {
    write("case.cpp", text);
    EXPECT_EQ(shell("unwindle check case.cpp -c g++-12 -c clang++-22").code, 3) << text;
  }
}

TEST_F(CompilerCommand, AnUnknownAttributeConcernsOnlyTheEntriesThatUseIt) {
  write("case.cpp",
        "struct __attribute__((novel)) Odd { ~Odd(); };\n" + leak + "\nvoid other() { Odd odd; }");
  EXPECT_EQ(check("clang++-22").code, 1);
  write("case.cpp", "struct __attribute__((novel)) T;\n" + leak);
  EXPECT_EQ(check("clang++-22").code, 3);
}

TEST_F(CompilerCommand, MayNotEndInAnOptionThatLacksItsValue) {
  write("case.cpp", guarded);
  for (const char* command :
       {"g++-12 -I", "clang++-22 -isystem", "clang++-22 -L", "clang-cl-22 /I"})
    EXPECT_THAT(check(command).errors, HasSubstr("lacks its value")) << command;
}

TEST_F(CompilerCommand, AHeaderThatChangesMeanwhileLeadsToNoBlame) {
  write("own.h", "struct G { G(); ~G(); };");
  write("case.cpp", "#include \"own.h\"\nvoid f() { G g; }");
  FakeCompiler edits("echo 'struct G { G(); };' > own.h");
  EXPECT_THAT(check(edits.command()).output, HasSubstr("own.h was changed during the check"));
}

TEST_F(CompilerCommand, BothSidesReadTheSameHeaders) {
  shell("mkdir -p other last inc");
  write("k.h", "inline int k() { return 1; }");
  write("last/k.h", read("k.h"));
  write("case.h", read("k.h"));
  write("other/k.h", "inline int k() { return 2; }");
  write("inc/lib.h", "#include \"k.h\"");
  for (auto [include, command] :
       {std::pair("#include \"k.h\"", "g++-12 -iquote other"),
        {"#include \"inc/lib.h\"", "g++-12 -Iother"},
        {"", "g++-12 -Iother -include k.h"},
        {"#include <k.h>", "clang++-22 -cxx-isystem other -idirafter last"},
        {"#include <k.h>", "env CPATH=other g++-12 -idirafter last"}}) {
    write("case.cpp", include + std::string("\nint f() { return k(); }"));
    EXPECT_EQ(check(command).code, 0) << command;
  }
  write("case.cpp", "#include \"k.h\"\nint f() { return k(); }");
  shell("g++-12 -std=c++17 other/k.h -o k.h.gch");
  EXPECT_THAT(check("g++-12").output, HasSubstr("it does not read"));
}

TEST_F(CompilerCommand, AnEntryInTextThatIsMarkedAsTheSystemsIsChecked) {
  write("case.ii", "void fine() {}\n# 1 \"tests.h\" 1 3\nnamespace tests {\n" + leak + "\n}");
  EXPECT_THAT(shell("unwindle check case.ii -c clang++-22").output, HasSubstr("tests::f"));
}

TEST_F(CompilerCommand, FlagsThatUndoEachOtherLeadToNoBlame) {
  for (auto [command, text] :
       {std::pair("g++-12 -fwrapv -ftrapv", "int f(int x) { return x + 2147483647; }"),
        {"g++-12 -trigraphs -std=c++17", "int f() { // ?\?/\nreturn 1;\nreturn 2; }"},
        {"g++-12 -fpack-struct -fpack-struct=2",
         "struct K { char c; long l; }; int f() { return sizeof(K); }"},
        {"g++-12 -fgnu-keywords", "int f(int typeof) { return typeof; }"},
        {"g++-12 -fconcepts", "int f(int requires) { return requires; }"}}) {
    write("case.cpp", text);
    EXPECT_NE(check(command).code, 1) << command;
  }
}

TEST_F(CompilerCommand, IrMayNotNameFilesForCoverage) {
  for (std::string name : {"llvm.gcov", "llvm.gco\\76"}) {
    write("case.ll", "define void @f() { ret void }\n!" + name + " = !{}\n");
    EXPECT_THAT(shell("unwindle check case.ll -c clang++-22").errors,
                HasSubstr("may not name files"));
  }
}

class EachDriver : public Shell, public testing::WithParamInterface<const char*> {};

TEST_P(EachDriver, TakesEachCommand) {
  std::string command = GetParam();
  bool isClang = command.starts_with("clang");
  bool hasProofs = isClang && !command.ends_with("wasm32");
  write("right.cpp", guarded);
  // Each family gets one of these wrong.
  write("wrong.cpp", isClang ? leak
                             : "struct A { A(int); ~A() noexcept(false); }; bool pick();\n"
                               "A f() { A a(1); A b(2); if (pick()) return A(3); return A(4); }");
  write("unwindle.toml", "[features]\nexceptions = false\n[budget]\nstatements = 2\n");
  for (auto [arguments, code] :
       std::initializer_list<std::pair<const char*, int>>{{"doctor", 0},
                                                          {"check right.cpp", 0},
                                                          {"check wrong.cpp", 1},
                                                          {"prove right.cpp", hasProofs ? 0 : 3},
                                                          {"fuzz --seed 4 --functions 1", 0},
                                                          {"reduce wrong.cpp", 0},
                                                          {"blame wrong.cpp --bug-report", 0}}) {
    Outcome outcome = shell(fmt::format("unwindle {} -c '{}'", arguments, command));
    EXPECT_EQ(outcome.code, code) << arguments << "\n" << outcome.output << outcome.errors;
  }
  if (hasProofs)
    for (const char* arguments :
         {"quality right.cpp", "stress right.cpp", "check right.cpp --reference"})
      EXPECT_EQ(shell(fmt::format("unwindle {} -c '{}'", arguments, command)).code, 0) << arguments;
}

INSTANTIATE_TEST_SUITE_P(ThatDoctorLists, EachDriver,
                         testing::Values("g++-12", "clang++-22", "x86_64-w64-mingw32-g++",
                                         "clang-cl-22 /EHs",
                                         "clang++-22 --target=x86_64-pc-windows-msvc",
                                         "clang++-22 --target=x86_64-w64-windows-gnu",
                                         "clang++-22 --target=wasm32"));

} // namespace
} // namespace unwindle::harness
