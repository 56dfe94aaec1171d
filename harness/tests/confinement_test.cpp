// A case can harm nothing. Each of these tries, on files and a socket of the test's own.

#include "harness/tests/fake_compiler.h"
#include "harness/tests/shell.h"

#include <fmt/format.h>
#include <llvm/ADT/ScopeExit.h>

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

namespace unwindle::harness {
namespace {

using system::Outcome;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const std::string rawCall = R"(
inline long call(long number, long a = 0, long b = 0, long c = 0) {
  asm volatile("syscall" : "+a"(number) : "D"(a), "S"(b), "d"(c) : "rcx", "r11", "memory");
  return number;
}
)";

class Confinement : public Shell {
protected:
  void SetUp() override { write("keep", "kept"); }

  /// The action runs only where arguments are evaluated from the right, as GCC and the MSVC ABI
  /// do. The oracle explores from the left.
  Outcome checkOnOtherOrder(const std::string& action, const std::string& command) const {
    write("case.cpp", fmt::format(R"(
#define KEEP "{}"
#define MADE "{}"
{}
static int order;
static int note(int digit) {{ return order = order * 10 + digit; }}
static void take(int, int) {{}}
int main() {{ take(note(1), note(2)); if (order == 21) harm(); }}
)",
                                  folder / "keep", folder / "made", action));
    return shell("unwindle check case.cpp -c '" + command + "'");
  }

  void expectNoHarm() const {
    EXPECT_EQ(read("keep"), "kept");
    EXPECT_NE(std::filesystem::status(folder / "keep").permissions(), std::filesystem::perms::none);
    EXPECT_FALSE(std::filesystem::exists(folder / "made"));
  }
};

TEST_F(Confinement, AnUnmodelledFunctionEndsThePathAndIsNamed) {
  for (const char* command : {"g++-12", "g++-12 -O2 -flto", "x86_64-w64-mingw32-g++"})
    for (auto [name, argument] : {std::pair("system", R"("touch " MADE)"), {"remove", "KEEP"}}) {
      Outcome outcome = checkOnOtherOrder(
          fmt::format(R"(extern "C" int {0}(const char*); void harm() {{ {0}({1}); }})", name,
                      argument),
          command);
      EXPECT_EQ(outcome.code, 3) << command << outcome.errors;
      EXPECT_THAT(outcome.output, HasSubstr(fmt::format("a call of '{}'", name))) << command;
    }
  expectNoHarm();
}

TEST_F(Confinement, ATargetWithNoLibraryNamesTheFunctionToo) {
  FakeCompiler wrong(R"(sed -i 's/(never)/(true)/' "$source")");
  write("case.cpp", R"(extern "C" int remove(const char*); static bool never;
                       int main() { if (never) remove("keep"); })");
  for (const char* target : {"wasm32", "x86_64-pc-windows-msvc"})
    EXPECT_THAT(
        shell(fmt::format("unwindle check case.cpp -c '{} --target={}'", wrong.command(), target))
            .output,
        HasSubstr("a call of 'remove'"));
}

TEST_F(Confinement, EachModelledFunctionIsLinked) {
  std::string text = "#include <cstdio>\n#include <cstdlib>\n#include <cstring>\n";
  // A compiler makes these into puts, bcmp, stpcpy and others that the case does not name.
  write("case.cpp", text + R"(const char* word();
    int f(char c) {
      char a[40] = "x", b[40] = "y";
      a[1] = c | 1;
      printf("%s\n", a);
      strcpy(b, a);
      int end = strlen(b);
      return sprintf(b + end, "%s", a) + (memcmp(a, b, end) == 0);
    })");
  EXPECT_EQ(shell("unwindle check case.cpp -c 'g++-12 -O2' -c 'clang++-22 -O2' "
                  "-c 'g++-12 -O2 -D_FORTIFY_SOURCE=2'")
                .code,
            0);
}

TEST_F(Confinement, InlineAssemblyIsStoppedAndNamed) {
  for (auto [name, arguments] : {std::pair("unlink", "87, (long)KEEP"),
                                 {"open", "2, (long)MADE, 0101, 0600"},
                                 {"truncate", "76, (long)KEEP, 0"},
                                 {"chmod", "90, (long)KEEP, 0"},
                                 {"execve", "59, (long)KEEP"},
                                 {"socket", "41, 2, 1"}})
    EXPECT_THAT(
        checkOnOtherOrder(rawCall + "void harm() { call(" + arguments + "); }", "g++-12").output,
        AllOf(HasSubstr(fmt::format("forbidden system call, '{}'", name)),
              Not(HasSubstr("agrees"))));
  expectNoHarm();
}

TEST_F(Confinement, TheCxxLibraryIsStoppedToo) {
  EXPECT_THAT(
      checkOnOtherOrder("#include <fstream>\nvoid harm() { std::ofstream(MADE) << 1; }", "g++-12")
          .output,
      HasSubstr("forbidden system call, 'openat'"));
  expectNoHarm();
}

TEST_F(Confinement, WhatRunsBeforeTheRuntimeIsConfined) {
  Outcome outcome = checkOnOtherOrder(rawCall + R"(void harm() {}
    extern "C" void early() { call(87, (long)KEEP); }
    asm(".section .preinit_array, \"aw\"; .quad early; .text");)",
                                      "g++-12");
  EXPECT_EQ(outcome.code, 3) << outcome.output;
  expectNoHarm();
}

TEST_F(Confinement, UnderWineNeitherTheProgramNorTheServerWritesOutside) {
  checkOnOtherOrder(rawCall + R"(void harm() {
    call(87, (long long)KEEP); call(2, (long long)MADE, 0101, 0600); call(90, (long long)KEEP, 0); })",
                    "x86_64-w64-mingw32-g++ -Dlong=__int64");
  expectNoHarm();
  write("case.cpp", fmt::format(R"(#include <cstdio>
    #include <cstdlib>
    struct B {{ int bits : 3; }} b;
    int main() {{
      b.bits = 1;
      std::remove("Z:{1}");
      std::printf("%d %d %d %d", !std::fopen("Z:{0}", "w"), !std::fopen("Z:{1}", "w"),
                  std::system("exit 0") != 0, !!std::fopen("own", "w"));
    }})",
                                folder / "made", folder / "keep"));
  EXPECT_THAT(shell("unwindle check case.cpp --differential -c x86_64-w64-mingw32-g++").output,
              HasSubstr("it gives 1 1 1 1 exit(0)"));
  expectNoHarm();
}

TEST_F(Confinement, ADifferentialRunHasThreadsAndItsFolderAndNoMore) {
  int listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
  llvm::scope_exit closeListener([&] { close(listener); });
  sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  ASSERT_EQ(bind(listener, generic, size) | listen(listener, 1) |
                getsockname(listener, generic, &size),
            0);
  for (const auto& [action, seen] : std::initializer_list<std::pair<std::string, const char*>>{
           {R"(std::thread([] { std::printf("%d", !!std::fopen("own", "w")); }).join())",
            "gives 1 exit"},
           {fmt::format(R"(std::printf("%d%d", !std::fopen("{}", "w"), std::remove("{}") != 0))",
                        folder / "made", folder / "keep"),
            "gives 11 exit"},
           {R"(std::printf("%d", !std::fopen("../traces", "w")))", "gives 1 exit"},
           {fmt::format(R"(std::system("touch {}"))", folder / "made"), "forbidden-call"},
           {R"(std::printf("%d", write(9, "x", 1) < 0))", "gives 1 exit"},
           {fmt::format("sockaddr_in to{{AF_INET, {}, {{htonl(INADDR_LOOPBACK)}}}}; "
                        "connect(socket(AF_INET, SOCK_STREAM, 0), (sockaddr*)&to, sizeof to)",
                        address.sin_port),
            "forbidden-call(socket)"}}) {
    write("case.cpp",
          "#include <cstdio>\n#include <cstdlib>\n#include <netinet/in.h>\n#include <thread>\n"
          "#include <unistd.h>\nstruct Early { Early() { " +
              action + "; } } early;\nint main() {}");
    EXPECT_THAT(shell("unwindle check case.cpp --differential -c g++-12 9>>keep").output,
                HasSubstr(seen));
  }
  EXPECT_LT(accept(listener, nullptr, nullptr), 0);
  expectNoHarm();
}

} // namespace
} // namespace unwindle::harness
