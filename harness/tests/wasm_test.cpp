// The WebAssembly target. scripts/test installs Wasmtime, so nothing here is skipped.

#include "generators/tests/basic_case.h"
#include "harness/check/check.h"
#include "harness/targets/build.h"
#include "harness/targets/wasm/wasm.h"
#include "harness/tests/shell.h"
#include "harness/triage/blame/blame.h"
#include "reports/render/terminal.h"

namespace unwindle::harness {
namespace {

using driver::Compiler;
using records::Result;
using records::Verdict;
using testing::HasSubstr;

const std::string unoptimised = "clang++-22 -O0 --target=wasm32";
const std::string optimised = "clang++-22 -O2 --target=wasm32";
const std::string lostValue = UNWINDLE_SOURCE_DIR "/corpus/scoped/value-across-handlers.cpp";

void expectAllAgree(const Source& source, const std::string& command) {
  Compiler compiler(command);
  std::vector<Result> results = check::check(source, {&compiler, 1}, {.budget = 48});
  EXPECT_FALSE(results.empty());
  for (const Result& result : results)
    EXPECT_EQ(result.verdict, Verdict::Agrees) << render::describe(result);
}

/// The calls that Cranelift has compiled with an exceptional edge. Only `try_call` has one, and
/// each has a row in a table that starts with their number.
uint32_t tryCallsIn(const std::string& text) {
  Source source{"case.cpp", text};
  auto toolchain = std::get<driver::Toolchain>(Compiler(unoptimised).configure({}));
  Case read = readCase(source, toolchain.profile);
  targets::Environment environment(read.program);
  targets::Build build(toolchain, environment);
  EXPECT_FALSE(build.compile(source) || build.link());
  EXPECT_TRUE(dynamic_cast<targets::WasmTarget&>(*build.target).compile(build.folder).succeeded());
  system::Outcome table =
      system::run({{"llvm-objcopy-22", "--dump-section=.wasmtime.exceptions=/dev/stdout",
                    build.folder / "compiled", "/dev/null"}});
  uint32_t count = 0;
  table.output.copy(reinterpret_cast<char*>(&count), sizeof count);
  return count;
}

TEST(Wasm, EachCallUnderACleanupBecomesATryCall) {
  auto caseWith = [](const std::string& body) {
    return "struct A { ~A(); }; void work(); void f() { " + body + " }";
  };
  uint32_t unguarded = tryCallsIn(caseWith("work(); work(); work(); A a;"));
  EXPECT_EQ(tryCallsIn(caseWith("A a; work(); work(); work();")), unguarded + 3);
}

TEST(Wasm, MoreValuesThanRegistersSurviveBothEdgesOfACall) {
  std::string definitions;
  std::string uses;
  for (int index = 0; index < 20; ++index) {
    definitions += fmt::format("unsigned n{0} = number(); double r{0} = real();\n", index);
    uses += fmt::format("see(n{0} + result, r{0});\n", index);
  }
  expectAllAgree(
      {"live.cpp",
       fmt::format("unsigned number() noexcept; double real() noexcept; unsigned work();\n"
                   "void see(unsigned, double) noexcept;\nvoid f() {{\n{0}"
                   "try {{ unsigned result = work();\n{1} }} catch (unsigned result) {{ see(0, "
                   "0);\n{1} }} }}",
                   definitions, uses)},
      optimised);
}

TEST(Wasm, TheOracleKnowsItsAbi) {
  expectAllAgree({"abi.cpp", R"(
struct Empty {};
struct One { float x; };
struct Two { int a; char* p; long b; };
struct Base { virtual ~Base(); virtual One get(Empty, One); long n; };
struct Left : virtual Base { Left(); ~Left() override; One get(Empty, One) override; };
struct Item { Item(); ~Item(); static void operator delete[](void*, decltype(sizeof 0)); static void* operator new[](decltype(sizeof 0)); };
Two pass(Empty, One, Two, long long, bool);
void see(long) noexcept;
One objects(Two two, One one) { see(pass({}, one, two, -1, true).b); return one; }
float tables() { Base* base = new Left; see(dynamic_cast<Left*>(base) != nullptr); float x = base->get({}, {2}).x; delete base; return x; }
void cookies(bool more) { Item* items = new Item[more ? 3 : 1]; see(items + 1 - items); delete[] items; }
void pointers() { static Left left; try { throw &left; } catch (const Base* base) { see(base->n); } }
)"},
                 optimised);
}

TEST(Wasm, AClosedCasePrintsAndExits) {
  expectAllAgree({"closed.cpp", R"(#include <stdio.h>
struct Noisy { const char* name; ~Noisy() { printf("~%-6s|%+05d|%#x|%lu|%lld|%c\n", name, -42, 255u, 7ul, -1ll << 40, '!'); } } global{"global"};
int main() { try { Noisy local{"local"}; throw Noisy{"thrown"}; } catch (...) { puts("caught"); } return 3; })"},
                 unoptimised);
}

TEST(Wasm, GeneratedCasesAgree) {
  expectAllAgree({"case.cpp",
                  generators::basicCase(
                      {.seed = 5, .functions = 4, .statements = 15, .throwingDestructors = false})},
                 unoptimised);
}

TEST(Wasm, AModuleThatIsNotValidCostsOnlyTheEntryAtFault) {
  Compiler compiler(optimised);
  std::vector<Result> results = check::check({"case.cpp", R"(// flags: -std=c++20
    #include <coroutine>
    #include <initializer_list>
    bool again();
    struct A { A(); };
    struct Wait { bool await_ready(); void await_suspend(std::coroutine_handle<>); A await_resume(); };
    Wait wait();
    struct Task { struct promise_type {
      Task get_return_object(); std::suspend_always initial_suspend(); void return_void(); void unhandled_exception();
      struct Last { bool await_ready() noexcept; void await_suspend(std::coroutine_handle<>) noexcept; void await_resume() noexcept; };
      Last final_suspend() noexcept; }; };
    Task f() {
    top:
      for (A a : {A(), A()}) {
        try { co_await wait(); try { A(); } catch (...) {} } catch (...) {}
        if (again()) goto top;
      }
    }
    void innocent() { A a; })"},
                                             {&compiler, 1}, {.budget = 8});
  EXPECT_EQ(results.at(0).verdict, Verdict::Rejected) << render::describe(results);
  EXPECT_EQ(results.at(1).verdict, Verdict::Agrees) << render::describe(results);
}

TEST(Wasm, AModuleThatIsNotValidIsBlamedOnTheBackEnd) {
  Source source =
      system::readSource(UNWINDLE_SOURCE_DIR "/corpus/wasm/await-in-loop-with-handler.cpp");
  Compiler compiler(unoptimised);
  EXPECT_EQ(blame(source, compiler, triage::requireFault(source, compiler, {})).stage, "back end");
}

TEST(Wasm, HasTheNothrowFormsOfNew) {
  expectAllAgree({"case.cpp", R"(#include <new>
    struct A { A(); ~A(); };
    void f() { delete new (std::nothrow) A; delete[] new (std::nothrow) A[2]; })"},
                 unoptimised);
}

TEST(Wasm, AnArrayMemberIsCopiedWithANarrowIndex) {
  expectAllAgree({"case.cpp", R"(struct A { A(); A(const A&); ~A(); };
    struct Row { A items[2]; };
    void f() { Row first; Row second = first; })"},
                 unoptimised);
}

using WasmCommands = Shell;

TEST_F(WasmCommands, ClangLosesAValueAcrossHandlersOnlyWhenItOptimises) {
  expectAllAgree(system::readSource(lostValue), unoptimised);
  Compiler compiler(optimised);
  Result result = check::check(system::readSource(lostValue), {&compiler, 1}).at(0);
  EXPECT_EQ(result.verdict, Verdict::Miscompiled);
  EXPECT_EQ(result.differences.at(0).symptom, "wrong-value");
}

TEST_F(WasmCommands, AFaultOfOneConfigurationIsCranelifts) {
  // In front of the real library, this changes a constant of the module under one allocator.
  write("planted.cpp", R"(#include <dlfcn.h>
#include <string.h>
static bool isSinglePass;
template <class... Types> static void* real(const char* name, Types... arguments) {
  return reinterpret_cast<void* (*)(Types...)>(dlsym(dlopen(LIBRARY, RTLD_NOW), name))(arguments...);
}
extern "C" void wasmtime_config_cranelift_regalloc_algorithm_set(void* config, unsigned char choice) {
  isSinglePass = choice == 1;
  real(__func__, config, choice);
}
extern "C" void* wasmtime_module_new(void* engine, char* bytes, size_t size, void* module) {
  if (auto* constant = static_cast<char*>(memmem(bytes, size, "\x41\xb1\xa8\x03", 4)); isSinglePass)
    constant[1]++;
  return real(__func__, engine, bytes, size, module);
})");
  write("case.cpp", "void see(int) noexcept; void f() { see(54321); }");
  const char* chosen = std::getenv("UNWINDLE_WASMTIME");
  system::Outcome outcome = shell(fmt::format(
      "library={}; clang++-22 -shared -fPIC -DLIBRARY=\"\\\"$library\\\"\" planted.cpp "
      "\"$library\" -Wl,-rpath,. -o planted.so && "
      "ln -s \"$library\" libwasmtime.so && UNWINDLE_WASMTIME=planted.so unwindle blame case.cpp "
      "-c '{}'",
      driver::quoteForShell(chosen ? chosen : (system::cacheFolder() / "libwasmtime.so").string()),
      unoptimised));
  EXPECT_THAT(outcome.output, HasSubstr("miscompiled by Cranelift")) << outcome.errors;
  EXPECT_THAT(outcome.output, HasSubstr("regalloc=single-pass"));
  EXPECT_THAT(outcome.output, HasSubstr("in the Pulley interpreter"));
}

TEST_F(WasmCommands, WithoutTheEngineItSaysHowToGetIt) {
  system::Outcome outcome = shell("UNWINDLE_WASMTIME=absent unwindle check " +
                                  driver::quoteForShell(lostValue) + " -c '" + optimised + "'");
  EXPECT_EQ(outcome.code, 2);
  EXPECT_THAT(outcome.errors, HasSubstr("scripts/fetch-wasmtime"));
}

} // namespace
} // namespace unwindle::harness
