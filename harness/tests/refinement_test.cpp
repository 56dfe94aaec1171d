// Proofs of one file against another: the corpus of pairs, and IR that is written to be wrong.

#include "harness/check/modes/prove.h"
#include "oracle/input_error.h"
#include "reports/render/proof.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

namespace unwindle::harness {
namespace {

using records::Proof;
using testing::HasSubstr;
using enum records::ProofVerdict;

TEST(Refinement, AnswersTheQuestionsOfTheCorpus) {
  std::filesystem::path folder = UNWINDLE_SOURCE_DIR "/corpus/proofs";
  std::vector<std::string> refuted;
  unsigned proved = 0;
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    Source right = system::readSource(file.path());
    llvm::SmallVector<llvm::StringRef> words;
    llvm::SplitString(llvm::StringRef(right.text).split("// refines:").second.split('\n').first,
                      words);
    if (words.empty())
      continue;
    for (const Proof& proof :
         check::proveRefinement(system::readSource(folder / words[0].str()), right)) {
      EXPECT_EQ(proof.verdict, llvm::is_contained(words, proof.entry) ? Refuted : Proved)
          << render::describe({&proof, 1});
      proof.difference ? refuted.push_back(proof.entry) : void(++proved);
    }
  }
  EXPECT_THAT(refuted, testing::ElementsAre("throwing", "nested"));
  EXPECT_EQ(proved, 5U);
}

TEST(Refinement, ScopesDoNotFoldIfTheInnerDestructorMayThrow) {
  auto throwing = [](const std::string& name) {
    Source source = system::readSource(UNWINDLE_SOURCE_DIR "/corpus/proofs/" + name);
    source.text.insert(source.text.find(" callee \"~File\""), " throws");
    return source;
  };
  EXPECT_THAT(
      render::describe(check::proveRefinement(throwing("nested.core"), throwing("folded.core"))),
      HasSubstr("the object of a cleanup is never destroyed"));
}

const std::string declarations = R"(
  struct Lock { int id; Lock(int); ~Lock(); };
  extern "C" { void work(); bool more(); void use(int) noexcept; })";

const std::string irDeclarations = R"(
  @_ZTIi = external constant ptr
  declare void @work()
  declare i1 @more()
  declare void @use(i32)
  declare void @_ZN4LockC1Ei(ptr dereferenceable(4), i32)
  declare void @_ZN4LockD1Ev(ptr dereferenceable(4))
  declare ptr @__cxa_begin_catch(ptr)
  declare void @__cxa_end_catch()
  declare ptr @__cxa_allocate_exception(i64)
  declare i32 @__cxa_guard_acquire(ptr)
  declare i32 @__gxx_personality_v0(...)
)";

Source cpp(const std::string& body) {
  return {"left.cpp", declarations + "extern \"C\" void f(int n) {" + body + "}"};
}

Source ir(const std::string& body, const std::string& more = "") {
  return {"right.ll",
          irDeclarations + more +
              "define void @f(i32 %n) personality ptr @__gxx_personality_v0 {\nentry:\n" + body +
              "\n}"};
}

/// The verdict, and all that is said of it.
std::string verdictOn(const Source& left, const Source& right) {
  std::vector<Proof> proofs = check::proveRefinement(left, right, {.seconds = 2});
  return std::string(nameOf(proofs.at(0).verdict)) + ": " + render::describe(proofs);
}

auto says(const std::string& verdict, const std::string& detail = "") {
  return testing::AllOf(testing::StartsWith(verdict + ":"), HasSubstr(detail));
}

/// A module, beside itself with one piece replaced.
std::string verdictOnEdit(std::string text, const std::string& from, const std::string& to) {
  Source left{"left.ll", text};
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return verdictOn(left, {"right.ll", text});
}

TEST(Refinement, BetweenModulesNoChangeOfMeaningIsProved) {
  const std::string calls =
      "declare void @g(i32) define void @f(i32 %n) { call void @g(i32 0) ret void }";
  const std::string variable =
      "@v = global i32 0 define i32 @f() { %v = load i32, ptr @v ret i32 %v }";
  const std::string stores =
      "define i8 @f(ptr %p, ptr %q) { store i8 2, ptr %q %v = load i8, ptr %p ret i8 %v }";
  for (const auto& [text, from, to] : std::initializer_list<std::array<std::string, 3>>{
           {calls, "void @g", "fastcc void @g"},
           {calls, "@g(i32", "@g(i32 inreg"},
           {calls, "%n) {", "%n) prologue i8 195 {"},
           {variable, "= global", "= thread_local global"},
           {"declare void @_ZdlPvm(ptr, i64) define void @f(ptr %p) { call void @_ZdlPvm(ptr %p, "
            "i64 4) ret void }",
            "i64 4", "i64 8"},
           {"declare void @g(ptr) define void @f() { %a = alloca i64 call void @g(ptr %a) ret void "
            "}",
            "alloca i64", "alloca i8"},
           {variable, "ret i32 %v", "ret i32 0"},
           {variable, "global i32 0", "global i32 1"},
           {"declare void @g(ptr) define void @f(ptr %p) { store i8 0, ptr %p call void @g(ptr %p) "
            "ret void }",
            "ret void", "load i8, ptr %p ret void"},
           {"declare void @free(ptr) define void @f() { call void @free(ptr null) ret void }",
            "call void", "call fastcc void"},
           {stores, "store i8 2, ptr %q %v = load i8, ptr %p",
            "%v = load i8, ptr %p store i8 2, ptr %q"},
           {stores, "store i8 2", "store i8 3"},
           {stores, "(ptr %p", "(ptr noalias %p"},
           {stores, ", ptr %q)", ", ptr readonly %q)"},
           {stores, "i8, ptr %p ret i8 %v }", "i8, ptr %p, !novel !0 ret i8 %v } !0 = !{}"},
           {"define i1 @f(ptr %p) { %c = icmp eq ptr %p, null ret i1 %c }", "(ptr", "(ptr nonnull"},
           {"define i8 @f(ptr nonnull %p) { %q = getelementptr i8, ptr %p, i64 12 %v = load i8, "
            "ptr %q "
            "ret i8 %v }",
            "ret i8 %v", "ret i8 0"},
           {"define i8 @f() { %v = or i8 undef, 1 ret i8 %v }", "ret i8 %v", "ret i8 2"}}) {
    EXPECT_THAT(verdictOnEdit(text, from, from), says("proved")) << text;
    EXPECT_THAT(verdictOnEdit(text, from, to), testing::Not(says("proved"))) << to;
  }
}

TEST(Refinement, ACaseGivesNoGroundsForAPromiseAboutMemory) {
  EXPECT_THAT(verdictOn(cpp("work();"), ir("call void @work() memory(read) ret void")),
              says("unknown", "promises memory(read)"));
}

TEST(Refinement, APromiseOfTheLeftSideIsAssumed) {
  EXPECT_THAT(verdictOnEdit("define i1 @f(ptr nonnull %p) { %c = icmp eq ptr %p, null ret i1 %c }",
                            "ret i1 %c", "ret i1 false"),
              says("proved"));
  EXPECT_THAT(verdictOnEdit("define i8 @f(ptr noalias %p, ptr %q) { store i8 1, ptr %p store i8 2, "
                            "ptr %q %v = load i8, ptr %p ret i8 %v }",
                            "ret i8 %v", "ret i8 1"),
              says("proved"));
  EXPECT_THAT(verdictOnEdit("define void @f() { unreachable }", "unreachable", "ret void"),
              says("unknown", "undefined"));
}

TEST(Refinement, PoisonAndUndefAreNoValues) {
  Source wraps = cpp("use(unsigned(n) + 1);");
  EXPECT_THAT(verdictOn(wraps, ir("%m = add i32 %n, 1 call void @use(i32 %m) ret void")),
              says("proved"));
  EXPECT_THAT(verdictOn(wraps, ir("%m = add nsw i32 %n, 1 call void @use(i32 %m) ret void")),
              says("refuted", "poison"));
  EXPECT_THAT(
      verdictOn(cpp("use(n + 1);"), ir("%m = add nsw i32 %n, 1 call void @use(i32 %m) ret void")),
      says("proved"));
  EXPECT_THAT(verdictOn(cpp("use(0);"), ir("call void @use(i32 undef) ret void")), says("refuted"));
  EXPECT_THAT(
      verdictOn(cpp("use(0);"), ir("%z = and i32 undef, 0 call void @use(i32 %z) ret void")),
      says("proved"));
  EXPECT_THAT(
      verdictOn(cpp("use(0);"), ir("%z = and i32 poison, 0 call void @use(i32 %z) ret void")),
      says("refuted"));
  EXPECT_THAT(
      verdictOn(
          cpp(""),
          ir("%s = alloca i1 %c = load i1, ptr %s br i1 %c, label %end, label %end end: ret void")),
      says("refuted", "a branch on undef"));
  EXPECT_THAT(
      verdictOn(cpp(""), ir("%c = freeze i1 undef br i1 %c, label %end, label %end end: ret void")),
      says("proved"));
}

TEST(Refinement, UseAfterTheEndOfALifetimeIsAFault) {
  std::string start = "%l = alloca i32 call void @llvm.lifetime.start.p0(ptr %l) call void "
                      "@_ZN4LockC1Ei(ptr %l, i32 1)\n";
  std::string destroy = "call void @_ZN4LockD1Ev(ptr %l)\n";
  std::string end = "call void @llvm.lifetime.end.p0(ptr %l)\n";
  EXPECT_THAT(verdictOn(cpp("Lock l(1);"), ir(start + destroy + end + "ret void")), says("proved"));
  EXPECT_THAT(verdictOn(cpp("Lock l(1);"), ir(start + end + destroy + "ret void")),
              says("refuted", "storage has ended"));
}

TEST(Refinement, CleanupsThatMakeNoEventCount) {
  Source catches = cpp("try { work(); } catch (...) {}");
  std::string caught = R"(invoke void @work() to label %end unwind label %pad
    end: ret void
    pad: %e = landingpad {ptr, i32} catch ptr null
    %p = extractvalue {ptr, i32} %e, 0
    call ptr @__cxa_begin_catch(ptr %p)
  )";
  EXPECT_THAT(verdictOn(catches, ir(caught + "call void @__cxa_end_catch() ret void")),
              says("proved"));
  EXPECT_THAT(verdictOn(catches, ir(caught + "ret void")),
              says("refuted", "the exception object is never destroyed"));
  EXPECT_THAT(verdictOn(cpp(""), ir("call ptr @__cxa_allocate_exception(i64 4) ret void")),
              says("refuted", "not freed"));
  EXPECT_THAT(verdictOn(cpp(""), ir("call i32 @__cxa_guard_acquire(ptr @g) ret void",
                                    "@g = internal global i64 0\n")),
              says("refuted", "not given back"));
  std::string grows =
      "br label %loop loop: %s = call ptr @llvm.stacksave.p0() %a = alloca i8, i32 %n\n";
  std::string repeats = "%c = call i1 @more() br i1 %c, label %loop, label %end end: ret void";
  Source restores = ir(grows + "call void @llvm.stackrestore.p0(ptr %s)\n" + repeats);
  EXPECT_THAT(verdictOn(restores, restores), says("proved"));
  EXPECT_THAT(verdictOn(restores, ir(grows + repeats)), says("refuted"));
}

TEST(Refinement, ALoopWithNoEventProvesNothing) {
  EXPECT_THAT(verdictOn(cpp("work();"), ir("br label %spin spin: br label %spin")),
              says("unknown", "steps with no event"));
  EXPECT_THAT(verdictOn(cpp("work();"), ir(R"(br label %spin
    spin: %c = icmp eq i32 %n, 77 br i1 %c, label %spin, label %end
    end: call void @work() ret void)")),
              says("bounded", "goes round at most"));
}

TEST(Refinement, LoopsWithNoEventArePairedWhenBothSidesHaveThem) {
  Source sums = cpp("unsigned sum = 0; for (int i = 0; i < n; ++i) sum += i; use(sum);");
  EXPECT_THAT(verdictOn(sums, sums), says("proved"));
}

TEST(Refinement, FindsAFaultInALateRound) {
  auto counting = [](const std::string& shown) {
    return cpp("for (unsigned i = 0; more(); ++i) use(" + shown + ");");
  };
  EXPECT_THAT(verdictOn(counting("i"), counting("i")), says("proved"));
  EXPECT_THAT(verdictOn(counting("i"), counting("i == 40 ? 0 : i")), says("refuted"));
  EXPECT_THAT(verdictOn(counting("i"), counting("i == 4000000000 ? 0 : i")),
              says("bounded", "events of each path"));
}

TEST(Refinement, TheLeftSideMayBeUndefinedButNotEverywhere) {
  EXPECT_THAT(verdictOn(cpp("use(n / n);"), ir("call void @use(i32 1) ret void")), says("proved"));
  EXPECT_THAT(verdictOn(cpp("int x; use(x);"), ir("ret void")), says("unknown", "undefined"));
  EXPECT_THAT(verdictOn(cpp("use(1);"), cpp("use(n / n);")), says("refuted", "division by zero"));
}

TEST(Refinement, TheLeftSideChoosesAndTheRightIsChosenFor) {
  Source either = cpp("use((use(1), 1) + (use(2), 2));");
  Source second = cpp("use(2); use(1); use(3);");
  EXPECT_THAT(verdictOn(either, second), says("proved"));
  EXPECT_THAT(verdictOn(either, either), says("proved"));
  EXPECT_THAT(verdictOn(second, either), says("refuted"));
}

TEST(Refinement, LearnsALatitudeWhoseEffectComesLater) {
  std::string start = "struct A { A(); A(const A&); ~A(); }; void work(); A f() { A a; work(); ";
  Source mayElide{"left.cpp", start + "return a; }"};
  EXPECT_THAT(verdictOn(mayElide, {"right.cpp", start + "return static_cast<const A&>(a); }"}),
              says("proved"));
  EXPECT_THAT(verdictOn(mayElide, mayElide), says("proved"));
}

TEST(Refinement, ObjectsHaveIdentity) {
  auto two = [](const std::string& second, const std::string& firstEnded,
                const std::string& lastEnded) {
    return ir("%a = alloca i32 %b = alloca i32 call void @_ZN4LockC1Ei(ptr %a, i32 1)\n"
              "invoke void @_ZN4LockC1Ei(ptr " +
              second +
              ", i32 2) to label %on unwind label %pad\n"
              "pad: %e = landingpad {ptr, i32} cleanup call void @_ZN4LockD1Ev(ptr %a) resume "
              "{ptr, i32} %e\n"
              "on: call void @_ZN4LockD1Ev(ptr " +
              firstEnded + ") call void @_ZN4LockD1Ev(ptr " + lastEnded + ") ret void");
  };
  Source right = two("%b", "%b", "%a");
  for (const Source& left : {cpp("Lock a(1); Lock b(2);"), right}) {
    EXPECT_THAT(verdictOn(left, right), says("proved"));
    EXPECT_THAT(verdictOn(left, two("%b", "%a", "%b")), says("refuted"));
    EXPECT_THAT(verdictOn(left, two("%a", "%a", "%a")), says("refuted"));
  }
  EXPECT_THAT(verdictOn(right, cpp("Lock a(1); Lock b(2);")), says("proved"));
}

TEST(Refinement, NothingOutsideTheModelIsSkipped) {
  EXPECT_THAT(verdictOn(cpp(""), ir("fence seq_cst ret void")), says("unsupported", "'fence'"));
  EXPECT_THAT(verdictOn(cpp(""), ir("call void asm sideeffect \"nop\", \"\"() ret void")),
              says("unsupported", "assembly"));
  EXPECT_THAT(verdictOn(cpp(""), ir("call void @llvm.debugtrap() ret void")),
              says("unsupported", "llvm.debugtrap"));
  EXPECT_THAT(verdictOn(cpp(""), ir("call void @other() ret void", "declare void @other()\n")),
              says("unsupported", "other"));
  EXPECT_THAT(verdictOn(cpp("work();"), cpp("try { work(); } catch (int) {}")),
              says("unsupported", "only one side"));
}

TEST(Refinement, ReadsIrAsPeopleSaveIt) {
  Source right = ir("call void @work() ; a comment\nret void");
  right.text = "\xef\xbb\xbf" + llvm::join(llvm::split(right.text, '\n'), "\r\n");
  EXPECT_THAT(verdictOn(cpp("work();"), right), says("proved"));
  EXPECT_THROW(verdictOn(cpp(""), {"right.ll", "define void @f( {"}), InputError);
}

} // namespace
} // namespace unwindle::harness
