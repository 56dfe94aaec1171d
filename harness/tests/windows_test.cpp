// The Windows targets, run for real. The corpus holds the cases of single rules.

#include "generators/tests/basic_case.h"
#include "harness/check/check.h"
#include "harness/check/modes/doctor.h"
#include "harness/check/runtime_probes.h"
#include "harness/tests/runtime_choice.h"
#include "oracle/input_error.h"
#include "reports/render/terminal.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include <fstream>

namespace unwindle::harness {
namespace {

using driver::Compiler;
using machine::Hazard;
using records::Result;
using records::Verdict;
using testing::HasSubstr;

const std::string msvc = "clang++-22 --target=x86_64-pc-windows-msvc";
const std::string mingw = "x86_64-w64-mingw32-g++";

std::vector<Result> checked(const Source& source, const std::vector<std::string>& commands,
                            uint32_t budget = 64) {
  std::vector<Compiler> compilers(commands.begin(), commands.end());
  return check::check(source, compilers, {budget}, 2);
}

void expectAgreement(const Source& source, const std::vector<std::string>& commands) {
  std::vector<Result> results = checked(source, commands);
  EXPECT_EQ(exitCodeFor(results), records::ExitCode::Right) << render::describe(results);
}

TEST(Windows, EveryWayOfPassingAValueCrossesTheInterface) {
  expectAgreement({"case.cpp", R"(
struct Three { char a, b, c; };
struct Eight { int a, b; };
struct Big { long long a; double b; int c; };
struct Made { Made(int); int n; };
struct Small { Small(int); ~Small(); int n; };
struct First { virtual int first(float); int x; };
struct Second { virtual Eight second(int); virtual ~Second(); int y; };
struct Both : First, Second { Both(); Eight second(int) override; ~Both(); int z; };
struct Shared : virtual Second { Eight second(int) override; };
Three three(Three); Eight eight(double, Eight, float, Big, double, Three, Eight); Big big(Big);
Made made(Small); Small small(int); void note(int) noexcept; int& slot(const char*);
extern int imported;
__declspec(dllimport) void fromLibrary(int);
Eight passes(Three t, float f, Eight e, Big b, double d, Eight last) {
  return eight(d, e, f, big(b), 2.5, three(t), last);
}
Made makes(int n) { n += imported; slot("name") += n; fromLibrary(n); return made(small(n)); }
void dispatches(Second& any, Shared& shared) {
  Second* own = new Both;
  note(own->second(1).b + any.second(2).a);
  note(shared.second(3).a);
  delete own;
}
struct Entry : First, Second { Eight second(int) override; int z; };
Eight Entry::second(int n) { return {n + x, y + z}; }
)"},
                  {msvc + " -O0", msvc + " -O2", mingw + " -O2"});
}

TEST(Windows, TheEnvironmentThrowsWhatEachHandlerNames) {
  expectAgreement({"case.cpp", R"(
#include <exception>
struct Base { int b; };
struct Other { double d; };
struct Derived : Other, Base { int own; };
struct Copied { Copied(const Copied&) noexcept; ~Copied(); int n; };
enum Kind { One, Two };
void work(); void note(long long) noexcept;
void f() {
  try { work(); }
  catch (Base base) { note(base.b); throw; }
  catch (Copied copied) { note(copied.n); }
  catch (const char* text) { note(*text); throw; }
  catch (Base* pointer) { note(pointer->b); }
  catch (Kind kind) { note(kind); }
  catch (long long& number) { number += 2; throw; }
  catch (const std::exception&) { note(0); }
}
)"},
                  {msvc + " -O2", mingw + " -O0"});
}

TEST(Windows, TheUsualHeadersAndEndingsWork) {
  expectAgreement({"case.cpp", R"(
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <initializer_list>
#include <new>
#include <stdexcept>
#include <utility>
struct T { int id; ~T() { std::printf("-%d %p %ld %zu %.2f\n", id, (void*)this, 5L, sizeof id, 0.5); } };
int pick() noexcept;
void f() {
  static T once{1};
  for (const T& each : {T{2}, T{3}}) std::fputs(each.id == 2 ? "two" : "three", stderr);
  T* heap = new (std::nothrow) T[2]{{4}, {5}};
  delete[] heap;
  try { throw std::runtime_error("text"); } catch (const std::exception& e) { std::puts(e.what()); }
  switch (pick()) {
  case 1: std::exit(3);
  case 2: std::abort();
  case 3: std::terminate();
  case 4: std::set_terminate([] { std::puts("handler"); std::_Exit(4); }); std::terminate();
  case 5: assert(pick() < 0); break;
  case 6: __builtin_trap();
  }
}
)"},
                  {msvc + " -O2", mingw + " -O2"});
}

TEST(Windows, AHeaderThatTheTargetLacksCostsOnlyThatTarget) {
  std::vector<Result> results = checked(
      {"case.cpp", "#include <array>\nint f() { return std::array{1}[0]; }"}, {msvc, "g++-12"});
  ASSERT_EQ(results.size(), 2);
  EXPECT_EQ(results[0].verdict, Verdict::Inconclusive);
  EXPECT_THAT(results[0].reason, HasSubstr("'array' file not found"));
  EXPECT_EQ(results[1].verdict, Verdict::Agrees);
  EXPECT_THROW(checked({"case.cpp", "#include <new>\nint f() { return undeclared; }"}, {msvc}),
               InputError);
}

TEST(Windows, GlobalsAndThreadLocalsStartAndEnd) {
  expectAgreement({"case.cpp", R"(
extern "C" int printf(const char*, ...);
struct T { int id; T(int n) : id(n) { printf("+%d ", id); } ~T() { printf("-%d ", id); } };
T first(1), second(2);
int main() { thread_local T own(3); static T last(4); return 7; }
)"},
                  {msvc, mingw, "clang++-22 --target=x86_64-w64-windows-gnu"});
}

TEST(Windows, EachExceptionModelKeepsItsOwnPromises) {
  Source source{"case.cpp", "struct S { ~S(); }; extern \"C\" void c(); void cxx();\n"
                            "void f() { S s; c(); cxx(); }"};
  std::vector<Result> results = checked(
      source, {"clang-cl-22 /O2", "clang-cl-22 /EHsc", "clang-cl-22 /EHs /O2", "clang-cl-22 /EHa",
               "clang++-16 -fasync-exceptions --target=x86_64-pc-windows-msvc"});
  ASSERT_EQ(results.size(), 5);
  // With no throw; with one from cxx; from either; and with a structured exception from either.
  for (auto [result, paths] : llvm::zip(results, std::array{1, 2, 3, 5})) {
    EXPECT_EQ(result.verdict, Verdict::Agrees) << render::describe(result);
    EXPECT_EQ(result.paths, paths) << result.compiler;
  }
  EXPECT_EQ(results[4].verdict, Verdict::Inconclusive);
  EXPECT_THAT(results[4].reason, HasSubstr("lacks it"));
}

TEST(Windows, ACrashOrAHangCostsOnlyItsOwnPath) {
  // The oracle is not told of this macro's second meaning.
  system::TemporaryFolder folder;
  system::writeFile(folder / "compiler",
                    "#!/bin/sh\ncase \" $* \" in *' -c '*) fault=-DFAULTY ;; esac\nexec " + msvc +
                        " $fault \"$@\"\n");
  std::filesystem::permissions(folder / "compiler", std::filesystem::perms::owner_all);
  std::vector<Result> results = checked({"case.cpp", R"(
#ifdef FAULTY
#define FAULT(code) code
#else
#define FAULT(code)
#endif
bool pick() noexcept; void work();
static void crash() { FAULT(*(volatile int*)0x123456789 = 1;) }
void crashes() { __try { if (pick()) crash(); work(); } __except (1) {} }
void hangs() { if (pick()) { FAULT(for (volatile int n = 0;; n = n + 1);) } }
void right() { work(); }
)"},
                                        {folder / "compiler"});
  ASSERT_EQ(results.size(), 3);
  ASSERT_EQ(results[0].verdict, Verdict::Miscompiled) << render::describe(results);
  EXPECT_THAT(results[0].differences[0].summary, HasSubstr("crashes"));
  EXPECT_LT(results[0].wrongPaths, results[0].paths);
  EXPECT_EQ(results[1].verdict, Verdict::Inconclusive);
  EXPECT_EQ(results[1].paths, 1);
  EXPECT_EQ(results[2].verdict, Verdict::Agrees);
}

TEST(Windows, TheProbesFindWinesKnownFaults) {
  WinesOwnRuntime setting;
  machine::Hazards flaws = check::flawsOf(*targets::targetFor(core::Platform::Msvc));
  for (Hazard known : {Hazard::ExceptInsideFinally, Hazard::ThrowDuringUnwinding,
                       Hazard::CatchCopyThrows, Hazard::RethrowOfNothing, Hazard::ExceptTakesObject,
                       Hazard::CodeInHandler, Hazard::RethrowOrder})
    EXPECT_NE(flaws & bitOf(known), 0) << check::describeHazards(bitOf(known))[0];
  EXPECT_THAT(check::examine(msvc).version, HasSubstr("scripts/fetch-vcruntime"));
}

TEST(Windows, MicrosoftsRuntimePassesEveryProbe) {
  UNWINDLE_REQUIRE_MICROSOFT_RUNTIME();
  EXPECT_EQ(check::flawsOf(*targets::targetFor(core::Platform::Msvc)), 0);
}

TEST(Windows, AWrongSettingIsRefused) {
  WinesOwnRuntime restores;
  for (const char* path : {"/no/such.dll", UNWINDLE_SOURCE_DIR "/README.md"}) {
    setenv("UNWINDLE_VCRUNTIME", path, 1);
    EXPECT_THAT([] { targets::targetFor(core::Platform::Msvc); },
                testing::ThrowsMessage<InputError>(HasSubstr(path)));
  }
}

/// Without the two kinds of frame that every Clang gets wrong.
Source plainFrames(uint64_t seed) {
  std::string text = generators::basicCase(
      {.seed = seed, .functions = 12, .throwingDestructors = false, .structured = true});
  for (auto [pattern, plain] :
       {std::pair{"alignas\\([0-9]+\\) ", ""}, {"__builtin_alloca", "operator new"}})
    for (llvm::Regex fragile(pattern); fragile.match(text);)
      text = fragile.sub(plain, text);
  return {"seed-" + std::to_string(seed) + ".cpp", text};
}

TEST(Windows, GeneratedCasesAgreeUnderMicrosoftsRuntime) {
  UNWINDLE_REQUIRE_MICROSOFT_RUNTIME();
  for (uint64_t seed : {1, 2})
    for (const Result& result : checked(plainFrames(seed), {msvc + " -O0"}))
      EXPECT_EQ(result.verdict, Verdict::Agrees) << render::describe(result);
}

TEST(Windows, GeneratedCasesBlameNobodyUnderWinesRuntime) {
  WinesOwnRuntime setting;
  for (uint64_t seed : {1, 2})
    for (const Result& result : checked(plainFrames(seed), {msvc + " -O0"})) {
      EXPECT_EQ(result.wrongPaths, 0) << render::describe(result);
      EXPECT_GT(result.paths, 0);
    }
}

/// The processes that were started with this folder for their temporary files.
unsigned processesUsing(const std::string& folder) {
  unsigned count = 0;
  for (const auto& process : std::filesystem::directory_iterator("/proc")) {
    std::string variable;
    for (std::ifstream file(process.path() / "environ"); std::getline(file, variable, '\0');)
      count += variable.starts_with("TMPDIR=" + folder) ? 1 : 0;
  }
  return count;
}

TEST(Windows, CommandsShareANewCacheFolderAndLeaveNothingRunning) {
  system::TemporaryFolder cache;
  system::TemporaryFolder temporaries;
  system::writeFile(cache / "case.cpp", "struct S { ~S(); }; void f(); void g() { S s; f(); }");
  system::Outcome outcome = system::run(
      {.arguments = {"sh", "-c",
                     R"("$0" check case.cpp -c "$1" & "$0" check case.cpp -c "$1" && wait $!)",
                     UNWINDLE_PROGRAM, msvc},
       .temporaryFolder = temporaries.path(),
       .workingFolder = cache.path(),
       .variables = {"XDG_CACHE_HOME=" + cache.path()}});
  EXPECT_TRUE(outcome.succeeded()) << outcome.output << outcome.errors;
  EXPECT_EQ(processesUsing(temporaries.path()), 0);
  EXPECT_TRUE(std::filesystem::is_empty(temporaries.path()));
}

TEST(Windows, EntriesThatNeedAProcessForEachPathShareTheBudget) {
  driver::Compiler compiler("clang++-22 --target=x86_64-w64-windows-gnu");
  Source source{"case.cpp", R"(struct A { A() noexcept; }; A global; int next();
    int f() { return next() < 3; } int g() { return next() < 5; })"};
  for (const records::Result& result : check::check(source, {&compiler, 1}, {.budget = 10})) {
    EXPECT_EQ(nameOf(result.verdict), "agrees");
    EXPECT_EQ(result.paths, 5);
  }
}

} // namespace
} // namespace unwindle::harness
