// Closed cases, so that an observed trace can be written as the text that it prints.

#include "oracle/judge/diagnosis.h"
#include "oracle/tests/loaded.h"

#include <gmock/gmock.h>

namespace unwindle::judge {
namespace {

using core::Ending;
using core::EventKind;

const std::string declarations = R"(
extern "C" int printf(const char*, ...);
struct T {
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
int e(int k) { printf("e%d ", k); return k; }
int boom() { throw 7; }
void use(const T&, const T&) {}
)";

class JudgedProgram {
public:
  explicit JudgedProgram(const std::string& run)
      : loaded(declarations + run +
               "\nint main() { try { run(); } catch (...) { printf(\"c \"); } }") {}

  /// "right", "not judged", or the rule and symptom.
  std::string verdict(std::string_view output, Ending ending = Ending::Exit) const {
    Trace observed;
    for (char byte : output)
      observed.add(EventKind::Output, byte);
    if (ending == Ending::Exit) {
      observed.addMemory(std::array<uint64_t, 1>{});
      observed.add(EventKind::LeakReport, 0,
                   std::array<uint64_t, core::indexOf(core::LeakReport::Count)>{});
    }
    observed.add(EventKind::End, core::indexOf(ending),
                 std::array<uint64_t, 1>{ending == Ending::Crash ? 11U : 0U});
    paths::Path path;
    Habits habits;
    Judge judge(loaded.code);
    judge.select(loaded.entry, path);
    Judgement judgement = judge.judge(observed, habits);
    if (judgement.outcome != Judgement::Outcome::Wrong)
      return judgement.outcome == Judgement::Outcome::Right ? "right" : "not judged";
    Diagnosis diagnosis = diagnose(loaded.code, loaded.entry, path, observed, judgement, habits);
    return (diagnosis.settled ? "" : "unsettled ") + std::string(describe(diagnosis.rule).name) +
           " " + std::string(nameOf(diagnosis.symptom));
  }

private:
  Loaded loaded;
};

TEST(Judge, NamesTheSmallestRepair) {
  JudgedProgram judged("void run() { T a(1); { T b(2); T(3); } boom(); }");
  EXPECT_EQ(judged.verdict("+1 +2 +3 -3 -2 -1 c "), "right");
  EXPECT_EQ(judged.verdict("+1 +2 +3 -3 -2 c "), "unwinding missing");
  EXPECT_EQ(judged.verdict("+1 +2 +3 -3 -1 c "), "scope-exit missing");
  EXPECT_EQ(judged.verdict("+1 +2 +3 -3 -3 -2 -1 c "), "temporary repeated");
  EXPECT_EQ(judged.verdict("+1 +2 +3 -2 -1 -3 c "), "temporary out-of-order");
  EXPECT_EQ(judged.verdict("+1 +2 +3 -3 -2 -1 "), "handler wrong-course");
  EXPECT_EQ(judged.verdict("+1 +2 ", Ending::Crash), "evaluation crash");
}

TEST(Judge, AStrayCallIsNoLostCleanupHoweverTheRunEnds) {
  Loaded loaded("struct A { ~A(); }; void stray() noexcept; bool no;"
                "void f() { A a; if (no) stray(); }");
  auto callee = [&](std::string_view name) {
    const auto& callees = loaded.code.program.callees;
    return std::ranges::find(callees, name, &core::Callee::name) - callees.begin();
  };
  for (Ending ending : {Ending::Crash, Ending::Timeout, Ending::Cut, Ending::Abort, Ending::Trap,
                        Ending::Terminate, Ending::MissingFunction})
    for (int strays : {1, 2, 100}) {
      Trace observed;
      for (int call = 0; call < strays; ++call)
        observed.add(EventKind::Call, callee("stray"));
      observed.add(EventKind::End, core::indexOf(ending), std::array<uint64_t, 1>{11});
      paths::Path path;
      Habits habits;
      Judge judge(loaded.code);
      judge.select(loaded.entry, path);
      EXPECT_EQ(
          diagnose(loaded.code, loaded.entry, path, observed, judge.judge(observed, habits), habits)
              .summary,
          "something runs that is not due")
          << core::indexOf(ending) << " after " << strays;
    }
}

TEST(Judge, SeveralMovesWithinAnOpenOrderAreNoFault) {
  JudgedProgram judged("struct Row { T a, b, c, d; };"
                       "void run() { Row row{(T(1), 2), (T(3), 4), (T(5), 6), boom()}; }");
  std::string built = "+1 +2 +3 +4 +5 +6 ";
  EXPECT_EQ(judged.verdict(built + "-6 -5 -4 -3 -2 -1 c "), "right");
  EXPECT_THAT(judged.verdict(built + "-6 -4 -2 -5 -3 -1 c "), testing::StartsWith("unsettled"));
  EXPECT_THAT(judged.verdict(built + "-5 -3 -1 -6 -4 -2 c "), testing::StartsWith("unsettled"));
  EXPECT_EQ(judged.verdict(built + "-6 -5 -3 -2 -1 c "), "aggregate-element missing");
}

TEST(Judge, BlamesACleanupThatMakesNoEventOfItsOwn) {
  JudgedProgram judged("int n; struct G { ~G() { ++n; } }; void run() { { G g; } e(n); }");
  EXPECT_EQ(judged.verdict("e0 "), "scope-exit missing");
}

TEST(Judge, ArgumentsGoInAnyOrderButStayWhole) {
  JudgedProgram judged("void run() { use(T(e(1)), T(e(2))); }");
  EXPECT_EQ(judged.verdict("e1 +1 e2 +2 -2 -1 "), "right");
  EXPECT_EQ(judged.verdict("e2 +2 e1 +1 -1 -2 "), "right");
  EXPECT_NE(judged.verdict("e1 e2 +1 +2 -2 -1 "), "right");
  EXPECT_EQ(judged.verdict("e2 +2 e1 +1 -2 -1 "), "temporary out-of-order");
}

TEST(Judge, OperandsMayInterleave) {
  JudgedProgram judged("void run() { e(e(1) + (e(2), e(3))); }");
  for (const char* output : {"e1 e2 e3 e4 ", "e2 e1 e3 e4 ", "e2 e3 e1 e4 "})
    EXPECT_EQ(judged.verdict(output), "right") << output;
  EXPECT_NE(judged.verdict("e1 e3 e2 e4 "), "right");
}

TEST(Judge, AReadMayComeBeforeOrAfterACallThatWrites) {
  JudgedProgram judged("int n; int bump() { n += 5; return 0; } void run() { e(n + bump()); }");
  EXPECT_EQ(judged.verdict("e0 "), "right");
  EXPECT_EQ(judged.verdict("e5 "), "right");
  EXPECT_NE(judged.verdict("e3 "), "right");
}

TEST(Judge, EachElisionIsOptional) {
  JudgedProgram returning("T make() { T t(1); return t; } void run() { make(); }");
  EXPECT_EQ(returning.verdict("+1 -1 "), "right");
  EXPECT_EQ(returning.verdict("+1 +101 -1 -101 "), "right");
  EXPECT_NE(returning.verdict("+1 -1 -1 "), "right");
  JudgedProgram throwing("void run() { try { T t(1); throw t; } catch (T) { e(0); } }");
  for (const char* output :
       {"+1 +101 -1 +201 e0 -201 -101 ", "+1 +101 e0 -101 -1 ", "+1 +101 -1 e0 -101 ", "+1 e0 -1 "})
    EXPECT_EQ(throwing.verdict(output), "right") << output;
}

TEST(Judge, AnyPrefixOfUnwindingMayPrecedeTerminate) {
  JudgedProgram judged(
      "void wall() noexcept { T a(2), b(3); boom(); } void run() { T t(1); wall(); }");
  for (const char* output : {"+1 +2 +3 ", "+1 +2 +3 -3 ", "+1 +2 +3 -3 -2 "})
    EXPECT_EQ(judged.verdict(output, Ending::Terminate), "right") << output;
  for (const char* output : {"+1 +2 +3 -2 ", "+1 +2 +3 -3 -2 -1 "})
    EXPECT_NE(judged.verdict(output, Ending::Terminate), "right") << output;
}

TEST(Judge, AClosureKeepsOneOrder) {
  JudgedProgram judged("void run() { [a = T(1), b = T(2)] {}; }");
  EXPECT_EQ(judged.verdict("+1 +2 -2 -1 "), "right");
  EXPECT_EQ(judged.verdict("+2 +1 -1 -2 "), "right");
  EXPECT_NE(judged.verdict("+2 +1 -2 -1 "), "right");
}

TEST(Judge, AnInlineVariableMayStartEarlyButNotLate) {
  JudgedProgram judged("int a = e(1); inline int b = e(2); int c = e(3); void run() {}");
  EXPECT_EQ(judged.verdict("e2 e1 e3 "), "right");
  EXPECT_NE(judged.verdict("e1 e3 e2 "), "right");
}

TEST(Judge, TheOrderOfElementsAndTemporariesIsOpenOnlyWhileUnwinding) {
  JudgedProgram judged("struct P { T a, b; }; void run() { P p{T(1).id + 1, boom()}; }");
  EXPECT_EQ(judged.verdict("+1 +2 -2 -1 c "), "right");
  EXPECT_EQ(judged.verdict("+1 +2 -1 -2 c "), "unsettled aggregate-element out-of-order");
  EXPECT_EQ(judged.verdict("+1 -1 +2 -2 c "), "temporary out-of-order");
  EXPECT_EQ(judged.verdict("+1 +2 -1 c "), "aggregate-element missing");
}

TEST(Judge, TheOrderOfAVariableAndTheTemporariesOfItsInitialiserIsOpen) {
  JudgedProgram judged("struct X { ~X() noexcept(false) { boom(); } };"
                       "void run() { T outer(1); T v((T(2), X(), 3)); }");
  EXPECT_EQ(judged.verdict("+1 +2 +3 -3 -2 -1 c "), "right");
  EXPECT_EQ(judged.verdict("+1 +2 +3 -2 -3 -1 c "),
            "unsettled initializer-unwinding-order out-of-order");
  EXPECT_EQ(judged.verdict("+1 +2 +3 -2 -1 c "), "unwinding missing");
  EXPECT_THAT(judged.verdict("+1 +2 +3 -3 -1 -2 c "),
              testing::Not(testing::HasSubstr("unsettled")));
  JudgedProgram callee("void inner() { T v(3); boom(); } void run() { T(2), inner(); }");
  EXPECT_THAT(callee.verdict("+2 +3 -2 -3 c "), testing::Not(testing::HasSubstr("unsettled")));
}

TEST(Judge, GivesNoVerdictWhereAnotherOrderIsUndefined) {
  JudgedProgram judged(
      "int* p = new int(1); int drop() { p = nullptr; return 0; } void run() { e(*p + drop()); }");
  EXPECT_EQ(judged.verdict("e1 "), "right");
  EXPECT_EQ(judged.verdict("", Ending::Crash), "not judged");
}

TEST(Judge, ATimeoutIsNeitherRightNorWrong) {
  JudgedProgram judged("void run() { T a(1); }");
  EXPECT_EQ(judged.verdict("+1 ", Ending::Timeout), "not judged");
  EXPECT_NE(judged.verdict("+2 ", Ending::Timeout), "not judged");
}

TEST(Judge, ChoicesThatMakeNoDifferenceMerge) {
  JudgedProgram judged(
      "int id(int n) { return n; } int add(int a, int b) { return a + b; }"
      "void run() { T t(1); for (int i = 0; i < 500; ++i) add(id(i), id(i) + id(1)); }");
  EXPECT_EQ(judged.verdict("+1 "), "scope-exit missing");
}

/// The judgement on the oracle's own trace, after `change` has had each call's first word.
Judgement
judgeWithAddresses(const std::function<uint64_t(size_t index, uint64_t address)>& change) {
  Loaded loaded("struct A { A(); ~A(); }; void f() { A a, b; }");
  paths::Path path;
  Trace permitted = execute(loaded.code, loaded.entry, path).trace();
  Trace observed;
  for (size_t index = 0; index < permitted.size(); ++index) {
    std::span<const uint64_t> words = permitted.wordsOf(permitted[index]);
    std::vector<uint64_t> changed(words.begin(), words.end());
    if (permitted[index].kind == EventKind::Call)
      changed[0] = change(index, changed[0]);
    observed.addMemory(permitted.memoryOf(permitted[index]));
    observed.add(permitted[index].kind, permitted[index].id, changed);
  }
  Habits habits;
  Judge judge(loaded.code);
  judge.select(loaded.entry, path);
  return judge.judge(observed, habits);
}

TEST(Judge, ComparesObjectsByIdentity) {
  using enum Judgement::Outcome;
  EXPECT_EQ(judgeWithAddresses([](size_t, uint64_t address) { return ~address; }).outcome, Right);
  EXPECT_EQ(judgeWithAddresses([](size_t index, uint64_t) { return 8 + (index % 2); }).outcome,
            Wrong);
  EXPECT_TRUE(judgeWithAddresses([](size_t, uint64_t) { return 8; }).sawOverlap);
}

} // namespace
} // namespace unwindle::judge
