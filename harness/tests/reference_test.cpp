// The reference lowering, back-end stress, and the report on a lowering's quality.

#include "generators/random/random_case.h"
#include "harness/check/check.h"
#include "harness/check/modes/prove.h"
#include "harness/check/modes/quality.h"
#include "harness/tests/runtime_choice.h"
#include "harness/tests/shell.h"
#include "lowering/ir/pad_counts.h"
#include "lowering/ir/stages.h"
#include "lowering/reference/reference.h"
#include "oracle/input_error.h"
#include "reports/render/proof.h"
#include "reports/render/terminal.h"

namespace unwindle::harness {
namespace {

using core::Platform;
using driver::Compiler;
using records::Result;
using records::Verdict;
using testing::HasSubstr;
using testing::Not;

const std::string onLinux = "llc-22 -O2";
const std::string onWindows = "llc-22 -O2 -mtriple=x86_64-pc-windows-msvc";

Source corpus(const std::string& name) {
  return system::readSource(UNWINDLE_SOURCE_DIR "/corpus/" + name);
}

reference::Lowered lower(const Source& source, Platform platform = Platform::Linux,
                         const reference::Options& options = {}) {
  Case read = readCase(source, {.platform = platform});
  return reference::lower(machine::Code(read.program), options);
}

ir::PadCounts padCountsOf(const std::string& text, const std::string& symbol) {
  return *ir::padCountsOf(std::get<ir::Module>(ir::Module::read({"test.ll", text})), symbol);
}

size_t countOf(llvm::StringRef text, llvm::StringRef part) { return text.count(part); }

void expectAllAgree(const Source& source, const std::string& command,
                    const check::InputForm& inputForm = {}) {
  Compiler compiler(command);
  std::vector<Result> results =
      check::check(source, {&compiler, 1}, {.budget = 48, .inputForm = inputForm});
  EXPECT_FALSE(results.empty());
  for (const Result& result : results)
    EXPECT_EQ(result.verdict, Verdict::Agrees) << render::describe(result);
}

TEST(Reference, CallsUnderTheSameCleanupsShareAPad) {
  std::string text = lower(corpus("scoped/stacked.cpp")).text;
  EXPECT_EQ(padCountsOf(text, "_Z9one_scopev").pads, 1);
  EXPECT_EQ(padCountsOf(text, "_Z15no_call_betweenv").pads, 1);
  EXPECT_EQ(padCountsOf(text, "_Z14call_in_branchb").pads, 1);
  // The inner pad falls into the outer one, so the lock has one copy for each way out.
  ir::PadCounts nested = padCountsOf(text, "_Z10two_scopesv");
  EXPECT_EQ(nested.pads, 2);
  EXPECT_EQ(nested.calls["Lock::~Lock()"]["lock"], 2);
  EXPECT_THAT(text, Not(HasSubstr("%flag")));
}

TEST(Reference, NormalExitsShareABlock) {
  Source source{"exits.cpp", "struct A { ~A(); }; int pick() noexcept;\n"
                             "void f() { for (;;) { A a; if (pick()) break; if (pick()) continue; "
                             "if (pick()) return; } pick(); }"};
  for (Platform platform : {Platform::Linux, Platform::Msvc}) {
    std::string text = lower(source, platform).text;
    EXPECT_EQ(
        countOf(text, platform == Platform::Linux ? "call void @_ZN1AD1Ev" : "call void @\"??1A"),
        1);
    EXPECT_EQ(countOf(text, "switch i32"), 1);
  }
}

TEST(Reference, OnlyAConditionalCleanupHasAFlag) {
  auto flagsIn = [](const std::string& body) {
    Source source{"flags.cpp",
                  "struct A { A(); A(const A&); ~A(); int get(); }; void work();\n" + body};
    return countOf(lower(source).text, "= alloca i1");
  };
  EXPECT_EQ(flagsIn("int f(bool b) { return b ? A().get() : 0; }"), 1);
  EXPECT_EQ(flagsIn("void f() { const A& kept = (A().get(), A()); work(); }"), 0);
  EXPECT_EQ(flagsIn("A f(bool b) { A a; if (b) work(); return a; }"), 0);
  EXPECT_EQ(flagsIn("void f() { try { work(); } catch (A a) { work(); } }"), 0);
  EXPECT_EQ(flagsIn("A* f() { return new A(A()); }"), 0);
}

TEST(Reference, GeneratedCasesAgreeAndAreProvedOnLinux) {
  for (uint64_t seed : {1, 2}) {
    Source source{"case.cpp",
                  random::generateCase({.seed = seed, .functions = 4, .statements = 15})};
    expectAllAgree(source, onLinux);
    Compiler compiler(onLinux);
    for (const records::Proof& proof : check::prove(source, {&compiler, 1}))
      EXPECT_EQ(proof.verdict, records::ProofVerdict::Proved) << render::describe({&proof, 1});
  }
}

TEST(Reference, GeneratedCasesAgreeOnWindows) {
  UNWINDLE_REQUIRE_MICROSOFT_RUNTIME();
  expectAllAgree(
      {"case.cpp",
       random::generateCase({.seed = 3, .functions = 8, .statements = 15, .structured = true})},
      onWindows);
}

TEST(Reference, AClassWithAVtableAndAConstantBindingLinkOnWindows) {
  UNWINDLE_REQUIRE_MICROSOFT_RUNTIME();
  expectAllAgree({"case.cpp", R"(#include <utility>
    int next();
    struct V { virtual ~V() { next(); } template <int> int get() const { return next(); } };
    template <> struct std::tuple_size<V> { static constexpr int value = 2; };
    template <decltype(sizeof 0) I> struct std::tuple_element<I, V> { using type = int; };
    struct Plain { int n; };
    int f() { V v; const auto& [a, b] = v; const auto [c] = Plain{1}; return a - b + c; })"},
                 onWindows);
}

TEST(Reference, CoreTextNeedsNoFrontEnd) {
  UNWINDLE_REQUIRE_MICROSOFT_RUNTIME();
  Source source{"types.core", R"(core 1
type Other thrown
shape Code size 4 align 4 { 0: i32 }
shape Wide size 8 align 4 {
  0: i32
  4: i32
}
type Base thrown shape Code
type Derived thrown shape Wide {
  Derived
  Base offset 4
}
stub @write(i32)
stub @work() throws
entry @f() {
  scope {
    cleanup { call @write(-1) }
    try { call @work() } catch Base %caught: ptr {
      scope {
        begin_catch()
        cleanup { end_catch() }
        %code: i32 = load %caught
        call @write(%code)
        call @work()
      }
    }
  }
})"};
  for (const std::string& command : {onLinux, onWindows, std::string("clang++-22 -O2")})
    expectAllAgree(source, command);
}

TEST(Reference, WhatCannotBeLoweredIsUnsupportedForItsEntryAlone) {
  Source source{"filter.core", R"(core 1
type Other thrown
stub @work() throws
entry @plain() { call @work() }
entry @filtered() {
  guarded { call @work() } filter %verdict { %verdict: i32 = copy 1 } except { }
})"};
  Compiler compiler(onLinux);
  std::vector<Result> results = check::check(source, {&compiler, 1});
  EXPECT_EQ(results.at(0).verdict, Verdict::Agrees);
  EXPECT_EQ(results.at(1).verdict, Verdict::Unsupported);
  EXPECT_THAT(results.at(1).reason, HasSubstr("a filter, with landing pads"));
}

TEST(Reference, CoreTextForOneAbiIsRefusedOnAnother) {
  Compiler compiler("llc-22 -mtriple=x86_64-pc-linux-gnu");
  EXPECT_THROW(
      check::check({"other.core", "core 1\nplatform msvc\nentry @f() { }\n"}, {&compiler, 1}),
      InputError);
}

TEST(Stress, MakesFuncletPreparationCloneBlocksAndDemotePhis) {
  Source source = corpus("scoped/cleanups-and-handlers.cpp");
  Compiler compiler(onWindows);
  auto prepared = [&](const std::string& text) {
    return std::get<std::string>(ir::textAfter(ir::Stage::FuncletPreparation,
                                               std::get<driver::Toolchain>(compiler.configure({})),
                                               {"case.ll", text}));
  };
  // win-eh-prepare names what it makes.
  std::string plain = prepared(lower(source, Platform::Msvc).text);
  EXPECT_THAT(plain, Not(HasSubstr(".for.")));
  EXPECT_THAT(plain, Not(HasSubstr(".wineh.spillslot")));
  std::string stressed = lower(source, Platform::Msvc, {.stressSeed = 1}).text;
  EXPECT_THAT(stressed, testing::ContainsRegex("= phi i32 [^\n]*\n  %pad.[0-9]+ = catchswitch"));
  EXPECT_THAT(stressed, HasSubstr("unreachable.pad"));
  EXPECT_THAT(prepared(stressed), HasSubstr("shared.for."));
  EXPECT_THAT(prepared(stressed), HasSubstr(".wineh.spillslot"));
}

TEST(Stress, MeansTheSame) {
  Source source{"case.cpp", random::generateCase({.seed = 4, .functions = 6, .statements = 15})};
  EXPECT_THAT(lower(source, Platform::Linux, {.stressSeed = 4}).text, HasSubstr("%critical = phi"));
  expectAllAgree(source, onLinux, {.stressSeed = 4});
}

using Lowerings = Shell;

TEST_F(Lowerings, ACrashOnStressIsAFindingAndIsReduced) {
  write("llc", "#!/bin/sh\nfor last; do :; done\n"
               "if [ -f \"$last\" ] && grep -q 'landingpad' \"$last\"; then\n"
               "  echo 'LLVM ERROR: planted' >&2; exit 1\nfi\n"
               "case $last in *.ll) [ \"$LLVM_DISABLE_SYMBOLIZATION\" ] && exit ;; esac\nexec "
               "llc-22 \"$@\"\n");
  write("case.cpp",
        "struct A { ~A(); }; void work(); void calm() { work(); } void f() { A a; work(); }");
  system::Outcome outcome = shell("chmod +x llc; mkdir found; echo mine > found/finding-1.ll; "
                                  "unwindle stress case.cpp -c ./llc -o found --json");
  EXPECT_EQ(outcome.code, 1) << outcome.errors;
  llvm::json::Object report = json(outcome);
  EXPECT_EQ(report.getObject("runs")->getInteger("agrees"), 1);
  EXPECT_EQ(report.getObject("runs")->getInteger("compiler-crash"), 1);
  EXPECT_EQ(read("found/finding-1.ll"), "mine\n");
  std::string reduced = read("found/finding-2.ll");
  EXPECT_THAT(reduced, HasSubstr("landingpad"));
  EXPECT_THAT(reduced, Not(HasSubstr("_ZN1AD1Ev")));
  EXPECT_TRUE(std::holds_alternative<ir::Module>(ir::Module::read({"reduced.ll", reduced})));
}

TEST_F(Lowerings, ABackEndThatDropsACleanupIsBlamed) {
  write("llc", "#!/bin/sh\nfor last; do :; done\n"
               "case $last in *.ll) sed -i '/landingpad/,/resume/{/@destroy/d}' \"$last\" ;; "
               "esac\nexec llc-22 \"$@\"\n");
  write("case.core", corpus("proofs/scoped.core").text);
  system::Outcome outcome = shell("chmod +x llc; unwindle check case.core -c ./llc");
  EXPECT_EQ(outcome.code, 1);
  EXPECT_THAT(outcome.output, HasSubstr("case.core: miscompiled by ./llc"));
  EXPECT_EQ(
      shell("unwindle lower case.core --to itanium >case.ll && unwindle prove case.core case.ll")
          .code,
      0);
  EXPECT_THAT(shell("unwindle lower case.core --to funclets").output, HasSubstr("cleanuppad"));
}

TEST(Quality, ShowsPadsAndCopiesBesideTheReference) {
  Source source{"case.cpp", "struct A { A(); ~A(); }; void work();\nvoid f() { A first; work(); { "
                            "A second; work(); } work(); }"};
  records::Quality quality = check::qualityOf(source, Compiler("clang++-22")).at(0);
  EXPECT_EQ(quality.function, "f()");
  EXPECT_EQ(quality.pads.reference, 2);
  EXPECT_EQ(quality.pads.compiler, 2);
  ASSERT_EQ(quality.cleanups.size(), 2);
  EXPECT_EQ(quality.cleanups[1].variable, "second");
  EXPECT_EQ(quality.cleanups[1].counts.reference, 2);
  EXPECT_THROW(check::qualityOf(source, Compiler("g++")), InputError);
}

TEST_F(Lowerings, QualityShowsDuplicatePads) {
  // A front end that attaches a copy of the cleanup to each call, as ClangIR once did.
  write("attached.ll", R"(declare void @_Z4workv()
declare void @_ZN1AD1Ev(ptr)
define void @_Z1fv() personality ptr @_Z4workv {
  %a = alloca i8
  invoke void @_Z4workv() to label %second unwind label %pad1
second:
  invoke void @_Z4workv() to label %done unwind label %pad2
done:
  call void @_ZN1AD1Ev(ptr %a)
  ret void
pad1:
  %first = landingpad { ptr, i32 } cleanup
  call void @_ZN1AD1Ev(ptr %a)
  resume { ptr, i32 } %first
pad2:
  %again = landingpad { ptr, i32 } cleanup
  call void @_ZN1AD1Ev(ptr %a)
  resume { ptr, i32 } %again
})");
  write("compiler",
        "#!/bin/sh\nfor word; do case $word in *.ll) exec cp attached.ll \"$word\" ;; esac; done\n"
        "exec clang++-22 \"$@\"\n");
  write("case.cpp", "struct A { ~A(); }; void work(); void f() { A a; work(); work(); }");
  std::string table = shell("chmod +x compiler; unwindle quality case.cpp -c ./compiler").output;
  EXPECT_THAT(table, HasSubstr("2         1  f(): pads\n"));
  EXPECT_THAT(table, HasSubstr("3         2    copies of A::~A() for 'a'\n"));
}

// No packaged Clang has ClangIR, so this says what a build with it says.
const std::string standIn = R"(#!/bin/sh
for word; do
  case $word in *.cpp) source=$word ;; -emit-cir) echo 'cir.func @probe()'; exit ;; esac
done
if [ "$source" ]; then
  grep -q 'goto' "$source" && echo "$source:1:1: error: ClangIR code gen Not Yet Implemented: emitGoto" >&2 && exit 1
  grep -q 'try' "$source" && echo 'loc("case.cpp":1:1): error: TryOp flattening is not yet implemented' >&2 && kill -SEGV $$
fi
exec clang++-22 "$@"
)";

TEST_F(Lowerings, AClangThatIgnoresClangIrIsRefused) {
  write("case.cpp", "void f() {}");
  system::Outcome outcome = shell("unwindle check case.cpp -c 'clang++-22 -fclangir'");
  EXPECT_EQ(outcome.code, 2);
  EXPECT_THAT(outcome.errors, HasSubstr("has no ClangIR"));
  EXPECT_NO_THROW(Compiler("clang++-22 -fclangir -fno-clangir"));
}

TEST_F(Lowerings, WhatClangIrLacksIsUnsupportedForItsEntryAlone) {
  write("cir", standIn);
  write("case.cpp",
        "void work();\nvoid a() { goto x; x: work(); }\nvoid b() { work(); }\n"
        "void c() { goto y; y: work(); }\nvoid d() { try { work(); } catch (...) {} }\n");
  system::Outcome outcome = shell("chmod +x cir; unwindle check case.cpp -c './cir -fclangir'");
  EXPECT_EQ(outcome.code, 3);
  EXPECT_THAT(outcome.output, HasSubstr("b agrees"));
  EXPECT_THAT(outcome.output, HasSubstr("ClangIR:\n     2  emitGoto\n     1  TryOp flattening\n"
                                        "4 results: 1 agrees, 3 unsupported"));
}

} // namespace
} // namespace unwindle::harness
