// Proofs of what real compilers make of C++.

#include "generators/tests/basic_case.h"
#include "harness/check/check.h"
#include "harness/check/modes/prove.h"
#include "harness/tests/fake_compiler.h"
#include "oracle/input_error.h"
#include "reports/render/proof.h"
#include "reports/render/terminal.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <llvm/Support/JSON.h>
#include <z3.h>

namespace unwindle::harness {
namespace {

using records::Proof;
using records::ProofVerdict;
using testing::ElementsAre;
using testing::HasSubstr;

const std::string msvc = " --target=x86_64-pc-windows-msvc";

std::vector<Proof> proveWith(const std::string& command, const Source& source,
                             const check::ProofOptions& options = {.runsNatively = false}) {
  driver::Compiler compiler(command);
  return prove(source, {&compiler, 1}, options);
}

Source scopedCase(const std::string& name) {
  return system::readSource(UNWINDLE_SOURCE_DIR "/corpus/scoped/" + name + ".cpp");
}

void expectProved(const std::string& flags, const std::string& text) {
  std::vector<Proof> proofs = proveWith("clang++-22 " + flags, {"case.cpp", text});
  EXPECT_EQ(exitCodeFor(proofs), records::ExitCode::Right) << render::describe(proofs);
}

TEST(Prove, APromiseNeedsToHoldOnlyWhereTheCaseIsDefined) {
  expectProved("-O2",
               "int f(int n) { return n + 1; } void use(int); void g(int n) { use(n * 2); }");
}

class ProveOnEachTarget : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Clang, ProveOnEachTarget,
                         testing::Values("-O0", "-O2", "-O0" + msvc, "-O2" + msvc));

TEST_P(ProveOnEachTarget, SettlesTheScopedCases) {
  for (const char* name :
       {"cleanups-and-handlers", "conditional-new", "forty-conditional-temporaries", "jumps",
        "stacked", "value-across-handlers", "variable-outlives-temporary"})
    for (const Proof& proof : proveWith("clang++-22 " + GetParam(), scopedCase(name),
                                        {.seconds = 20, .runsNatively = false})) {
      std::string stage;
      if (proof.entry == "f")
        stage = "front end";
      if (proof.entry == "sum" && GetParam() == "-O2" + msvc)
        stage = "win-eh-prepare";
      EXPECT_EQ(proof.verdict, stage.empty() ? ProofVerdict::Proved : ProofVerdict::Refuted)
          << render::describe({&proof, 1});
      EXPECT_EQ(proof.stage, stage);
    }
}

TEST_P(ProveOnEachTarget, ProvesLoopsOfAnyLength) {
  expectProved(GetParam(), R"(
    struct Lock { int id; Lock(int); ~Lock(); };
    bool more(); int next(); void keep(Lock*);
    void counted(int n) { for (int i = 0; i < n; ++i) { Lock lock(i); next(); } }
    unsigned summed() { unsigned sum = 0; while (more()) try { sum += next(); } catch (int n) { sum ^= n; } return sum; }
    void leaking() { while (more()) keep(new Lock(1)); }
    void forever() { for (;;) Lock lock(2); })");
}

TEST_P(ProveOnEachTarget, ProvesArraysStaticsAndValuesInRegisters) {
  expectProved(GetParam(), R"(
    struct Lock { int id; Lock(int); ~Lock(); };
    struct Pair { int first; short second; };
    struct Wide { double x; long long y; long long z; };
    struct Base { virtual int run(); virtual ~Base(); };
    int next(); Pair swap(Pair); Wide widen(Wide); void text(const char*); void number(double);
    int total;
    void array() { Lock locks[3] = {Lock(1), Lock(next()), Lock(3)}; total = locks[1].id; }
    void guarded() { static Lock once(next()); }
    Pair moved(Pair pair) { ++pair.second; return swap(swap(pair)); }
    long long wide() { return widen({1.5, next(), 3}).z; }
    int called(Base& object) { text("name"); return object.run(); }
    void scaled(double x, int n) { if (x < 2.5) number(x * 0.1 + n); }
    void passed() { try { next(); } catch (Pair) { throw; } }
    void owned(Lock* lock) { delete lock; })");
}

TEST_P(ProveOnEachTarget, ProvesVirtualCallsThreadLocalsAndThrownPointers) {
  expectProved(GetParam(), R"(
    void use(int); void work();
    struct Base { int b = 2; virtual ~Base() { use(b); } };
    struct Derived : Base { ~Derived() override { use(3); } };
    void virtuals() { Base* object = new Derived; delete object; }
    struct Noisy { Noisy(); ~Noisy(); };
    void local() { thread_local Noisy once; }
    struct Left { int l; }; struct Right { int r; }; struct Both : Left, Right {};
    void pointers(bool isNull) {
      Both both{{4}, {5}};
      try { work(); throw isNull ? nullptr : static_cast<const Both*>(&both); }
      catch (Right*) { use(6); } catch (const Right* right) { use(right ? 7 : 8); }
      try { throw &both; } catch (const Right* right) { use(right->r); }
    })");
}

TEST_P(ProveOnEachTarget, KeepsPointersIntoATableWithoutSplitting) {
  expectProved(GetParam(), R"(
    extern const unsigned table[4] = {3, 5, 7, 11};
    unsigned next(); void show(unsigned); void point(const unsigned*);
    #define ROW(p) const unsigned *p##0 = table + next() % 4, *p##1 = table + next() % 4
    void many() {
      ROW(a); ROW(b); ROW(c); ROW(d); ROW(e); ROW(f);
      show(*a0 + *b0 + *c0 + *d0 + *e0 + *f0);
      show(*a1), show(*b1), show(*c1), show(*d1), show(*e1), show(*f1);
    }
    void compared() { auto* p = table + next() % 2; if (p + 1 != table + 2) point(p); })");
}

TEST(Prove, AWrongEntryOfATableIsRefuted) {
  auto reading = [](const std::string& index) {
    return Source{"case.cpp", "const int table[4] = {3, 5, 7, 7}; unsigned next();\n"
                              "int f() { unsigned n = next() % 4; return table[" +
                                  index + "]; }"};
  };
  EXPECT_EQ(check::proveRefinement(reading("n"), reading("n == 3 ? 2 : n")).at(0).verdict,
            ProofVerdict::Proved);
  EXPECT_EQ(check::proveRefinement(reading("n"), reading("n ^ 1")).at(0).verdict,
            ProofVerdict::Refuted);
}

TEST(Prove, FollowsAnExceptionPointer) {
  for (const char* level : {"-O0", "-O2"})
    expectProved(level, R"(#include <exception>
      struct E { E(); E(const E&); ~E(); };
      void work(); void note(int) noexcept;
      void f() {
        std::exception_ptr kept;
        try { work(); throw E(); } catch (...) { kept = std::current_exception(); }
        std::exception_ptr copy = kept;
        try { std::rethrow_exception(copy); } catch (E&) { note(1); }
        note(2);
      })");
}

TEST_P(ProveOnEachTarget, SettlesGeneratedFunctions) {
  std::vector<Proof> proofs = proveWith(
      "clang++-22 " + GetParam(),
      {"case.cpp",
       generators::basicCase({.seed = 5, .functions = 10, .throwingDestructors = false})});
  EXPECT_GE(std::ranges::count(proofs, ProofVerdict::Proved, &Proof::verdict), 9)
      << render::describe(proofs);
}

TEST(Prove, ProvesFiltersAndFinallyBlocks) {
  for (std::string level : {"-O0", "-O2"})
    expectProved(level + msvc, R"(
      void work(unsigned); int ask(unsigned) noexcept; bool more();
      unsigned nested(unsigned x) {
        __try { __try { work(x++); work(x); } __finally { work(x + _abnormal_termination()); } }
        __except (ask(x + _exception_code())) { return x; }
        return 0;
      }
      void left() { while (more()) __try { if (more()) continue; if (more()) __leave; work(1); } __finally { work(2); } })");
}

TEST(Prove, ProvesAClosedCase) {
  expectProved("-O2", R"(
    extern "C" int printf(const char*, ...);
    struct A { int n; A(int n) : n(n) { printf("+%d ", n); } ~A() { printf("-%d\n", n); } };
    A global(0);
    int main() { for (int i = 1; i < 20; ++i) try { A a(i); if (i % 2) throw A(-i); } catch (A& a) { printf("%s\n", "caught"); } })");
}

TEST(Prove, ShowsThePathAndTheNativeRunOfARefutation) {
  std::vector<Proof> proofs =
      proveWith("clang++-22 -O0", scopedCase("variable-outlives-temporary"), {});
  EXPECT_EQ(exitCodeFor(proofs), records::ExitCode::CompilerWrong);
  for (const char* part :
       {"f: refuted for clang++-22 -O0, at the stage 'front end'", "'v' is never destroyed",
        "~T() throws", "a run of this path shows it too"})
    EXPECT_THAT(render::describe(proofs), HasSubstr(part));
  llvm::json::Value json = llvm::cantFail(llvm::json::parse(render::toJson(proofs)));
  const llvm::json::Object& result =
      *json.getAsObject()->getArray("results")->front().getAsObject();
  EXPECT_EQ(result.getString("verdict"), "refuted");
  EXPECT_EQ(result.getString("entry"), "f");
  EXPECT_EQ(result.getString("native"), "shows");
}

TEST(Prove, NamesTheOptimiserWhenOnlyItIsWrong) {
  FakeCompiler fake(
      R"(case "$*" in *-disable-llvm-passes*|*" -S "*) ;; *) exec clang++-22 "$@" ;; esac
    case "$*" in *-disable-llvm-passes*) ;; *) sed -i 's/lock(1)/lock(n == 123456 ? 2 : 1)/' "$source" ;; esac)");
  Proof proof = proveWith(
      fake.command() + " -O2",
      {"case.cpp", "struct Lock { Lock(int); ~Lock(); };\nvoid f(int n) { Lock lock(1); }"}, {})[0];
  EXPECT_EQ(proof.verdict, ProofVerdict::Refuted);
  EXPECT_EQ(proof.stage, "optimiser");
  EXPECT_THAT(proof.provedStages, ElementsAre("front end"));
  EXPECT_EQ(proof.difference->path, "arg.n#1=123456");
  EXPECT_EQ(proof.native, records::NativeRun::Hides);
}

// The handler's path is refuted, and the stepping of it must not trip over the thrown object, which
// outlives the frame that holds it.
TEST(Prove, KeepsTheIdentityOfAnObjectThrownFromTheStack) {
  Source source{"case.cpp", R"(struct E { E(); ~E(); }; void use(int) noexcept;
    static void raise() { throw E(); }
    void f() { try { raise(); } catch (E&) { try { raise(); } catch (E&) {} } use(1); })"};
  FakeCompiler fake(R"(sed -i 's/use(1)/use(2)/' "$source")");
  Proof proof = proveWith(fake.command() + msvc, source)[0];
  ASSERT_EQ(proof.verdict, ProofVerdict::Refuted);
  EXPECT_EQ(proof.difference->summary, "use gets a wrong value or object");
}

// The IR is proved and its run is wrong. With another layout of the frame, which no step of the IR
// can notice, the run is right. So the fault is the back end's.
TEST(Prove, AFaultInAProvedEntryLiesAfterTheLastStage) {
  for (
      auto [name, change] :
      {std::pair("filter-reads-overaligned-local", "s/align 128/align 4/"),
       {"alloca-then-rethrow",
        R"(s/= alloca i8, i64 %[0-9]*.*/= getelementptr i8, ptr @spare, i64 0/; $a @spare = global [24 x i8] zeroinitializer)"}}) {
    Source source =
        system::readSource(fmt::format("{}/corpus/windows/{}.cpp", UNWINDLE_SOURCE_DIR, name));
    EXPECT_EQ(proveWith("clang++-22 -O2", source)[0].provedStages.size(), 3U) << name;
    for (bool isChanged : {false, true}) {
      FakeCompiler fake(fmt::format(
          R"(clang++-22 -O2 {0} -w -S -emit-llvm "$source" -o - | sed '{1}' >"$here/case.ll"
        exec clang++-22 -O2 {0} -c -Xclang -disable-llvm-passes "$here/case.ll" -o "$object")",
          msvc, isChanged ? change : ""));
      driver::Compiler compiler(fake.command() + " -O2");
      std::vector<records::Result> results =
          check::check(source, {&compiler, 1}, {.trustsRuntime = true});
      EXPECT_EQ(results[0].verdict,
                isChanged ? records::Verdict::Agrees : records::Verdict::Miscompiled)
          << render::describe(results[0]);
    }
  }
}

TEST(Prove, FollowsATerminateHandler) {
  expectProved("-O2",
               system::readSource(UNWINDLE_SOURCE_DIR "/corpus/latitude/noexcept-unwind.cpp").text);
}

TEST(Prove, StatesTheBoundOfARecursion) {
  std::vector<Proof> proofs = proveWith(
      "clang++-22 -O0",
      {"case.cpp", "struct A { ~A(); }; bool more(); void f() { A a; if (more()) f(); }"});
  EXPECT_EQ(proofs[0].verdict, ProofVerdict::Bounded);
  EXPECT_THAT(proofs[0].reason, HasSubstr("at most 4 times"));
  EXPECT_EQ(exitCodeFor(proofs), records::ExitCode::NotSettled);
}

TEST(Prove, SendsGccToCheck) {
  Proof proof = proveWith("g++-12", scopedCase("jumps"))[0];
  EXPECT_EQ(proof.verdict, ProofVerdict::Unsupported);
  EXPECT_THAT(proof.reason, HasSubstr("unwindle check"));
}

TEST(Prove, RefusesAnEntryThatIsNotThere) {
  EXPECT_THROW(proveWith("clang++-22", scopedCase("jumps"), {.entries = {"missing"}}), InputError);
}

TEST(Prove, WritesObligationsThatZ3FindsUnsatisfiable) {
  system::TemporaryFolder folder;
  Source source{"my case.cpp", "unsigned next(); void use(unsigned);\nvoid f() { unsigned a = "
                               "next(), b = next(); if (a > 4) use(a * 3 + b - a); }"};
  ASSERT_EQ(proveWith("clang++-22 -O2", source, {.smtFolder = folder / "smt"})[0].verdict,
            ProofVerdict::Proved);
  std::string script;
  for (const auto& file : std::filesystem::directory_iterator(folder / "smt"))
    if (file.path().native().ends_with(".f-1.compiler1-optimiser.smt2"))
      script = system::readSource(file.path()).text;
  EXPECT_THAT(script, HasSubstr("an event shows another value"));
  Z3_context context = Z3_mk_context(nullptr);
  EXPECT_THAT(Z3_eval_smtlib2_string(context, script.c_str()), testing::MatchesRegex("(unsat\n)+"));
  Z3_del_context(context);
}

} // namespace
} // namespace unwindle::harness
