// The corpus holds the oracle to the rules of coroutines. These are the parts that it cannot state.

#include "harness/tests/runtime_choice.h"
#include "harness/tests/shell.h"

namespace unwindle::harness {
namespace {

using testing::HasSubstr;

using Coroutines = Shell;

std::string withTask(const std::string& promiseMembers, const std::string& rest) {
  return R"(// flags: -std=c++20
#include <coroutine>
#include <cstdio>
struct T { T(int); ~T(); };
struct Task {
  struct promise_type {
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
)" + promiseMembers +
         "};\n  std::coroutine_handle<> h;\n};\n" + rest;
}

const std::string waitsInArray =
    withTask("", R"(struct Pause : std::suspend_always { int await_resume(); };
Task f() {
  T local(1);
  T row[2] = {2, co_await Pause{}};
}
)");

TEST_F(Coroutines, ExplorationDestroysAtEachSuspension) {
  write("case.cpp", waitsInArray);
  EXPECT_THAT(shell("unwindle check case.cpp -c clang++-16").output,
              testing::AllOf(HasSubstr("the finished part of the array is never destroyed"),
                             HasSubstr("resumes()=false")));
  EXPECT_EQ(shell("unwindle check case.cpp -c 'clang++-22 -O2'").code, 0);
  EXPECT_EQ(json(shell("unwindle prove case.cpp -c clang++-22 --json"))
                .getArray("results")
                ->front()
                .getAsObject()
                ->getString("verdict"),
            "unsupported");
}

TEST_F(Coroutines, AReducedCaseKeepsItsAwait) {
  write("case.cpp", waitsInArray);
  EXPECT_THAT(shell("unwindle reduce case.cpp -c clang++-16").output,
              testing::ContainsRegex(
                  "co_await.*aggregate-element/missing/element/destroy\\+array\\+coroutine"));
}

TEST_F(Coroutines, AReducedCaseHasAPlainPromise) {
  write("case.cpp", waitsInArray);
  ASSERT_EQ(shell("unwindle reduce case.cpp -c clang++-16").code, 0);
  EXPECT_THAT(read("case.reduced.cpp"), testing::Not(HasSubstr("from_promise")));
}

TEST_F(Coroutines, ALeakedNewIsNotTakenForALeakedState) {
  write("case.cpp", R"(// flags: -std=c++20
    #include <coroutine>
    struct Task { struct promise_type {
      Task get_return_object();
      std::suspend_always initial_suspend();
      std::suspend_never final_suspend() noexcept;
      void return_void();
      void unhandled_exception();
    }; };
    struct Value : std::suspend_never { int await_resume(); };
    Task f() { new int(co_await Value()); })");
  EXPECT_THAT(
      shell("unwindle check case.cpp -c g++-12 --path 'resumes#1=1,Value::await_resume#1=throw'")
          .output,
      HasSubstr("[expr.new]"));
}

TEST_F(Coroutines, AFaultThatNeedsNoneLosesItsCoroutine) {
  write("case.cpp", withTask("", R"(struct Loud { ~Loud() noexcept(false); };
    struct Pause : std::suspend_never { int await_resume(); };
    Task f() { T leaked((Loud(), co_await Pause{})); co_return; })"));
  EXPECT_EQ(json(shell("unwindle reduce case.cpp -c clang++-22 --json")).getString("signature"),
            "clang/linux/unwinding/missing/variable/temporary-throws");
}

TEST_F(Coroutines, NoPassIsBlamedForWhatFailsWithoutThem) {
  llvm::json::Object finding =
      json(shell("unwindle blame --json -c 'clang++-22 -O2' " UNWINDLE_SOURCE_DIR
                 "/corpus/coroutines/initial-awaiter-outlives-handler.cpp"));
  EXPECT_EQ(finding.getObject("blame")->getString("stage"), "front end");
}

TEST_F(Coroutines, MisuseIsUndefinedAndNeverRun) {
  for (const char* misuse : {"t.h.resume(); t.h.resume();", "t.h.destroy(); t.h.destroy();",
                             "t.h.destroy(); t.h.resume();"}) {
    write("case.cpp",
          withTask("", "Task f() { co_await std::suspend_always{}; }\nint main() { Task t = f(); " +
                           std::string(misuse) + " }"));
    EXPECT_THAT(shell("unwindle check case.cpp -c g++-12").output, HasSubstr("undefined behaviour"))
        << misuse;
  }
}

TEST_F(Coroutines, TheSizeOfAStateBlamesNobody) {
  write(
      "case.cpp",
      withTask(
          R"(static void* operator new(std::size_t n) { std::printf("%zu", n); return ::operator new(n); })",
          "Task f(int n) { co_return; }\nint main() { f(1).h.destroy(); }"));
  EXPECT_EQ(shell("unwindle check case.cpp -c g++-12").code, 3);
}

TEST_F(Coroutines, ClangsChoiceOfArgumentsForThePromiseBlamesNobody) {
  for (const char* members :
       {"T member = 7;", "promise_type(int); template <class C> promise_type(C&, int) {}",
        "void* operator new(std::size_t, int); template <class C> void* operator new(std::size_t, "
        "C&, int) { throw 0; }"}) {
    write("case.cpp",
          withTask(members, "void f() { [](int) -> Task { co_return; }(1).h.destroy(); }"));
    system::Outcome outcome = shell("unwindle check case.cpp -c g++-12");
    EXPECT_EQ(outcome.code, 3) << outcome.output;
    EXPECT_THAT(outcome.output, HasSubstr("promise"));
  }
}

TEST_F(Coroutines, GeneratedOnesAreJudgedOnEachTarget) {
  UNWINDLE_REQUIRE_MICROSOFT_RUNTIME();
  for (const char* seed : {"3", "4"}) {
    system::Outcome outcome = shell(
        std::string("unwindle gen --with coroutines --without all --functions 4 --seed ") + seed +
        " > case.cpp && unwindle check case.cpp --paths 64 -c 'clang++-22 -O2' -c 'clang++-22 "
        "--target=x86_64-pc-windows-msvc' -c 'clang++-22 -O2 --target=x86_64-w64-windows-gnu'");
    EXPECT_THAT(read("case.cpp"), HasSubstr("co_await"));
    EXPECT_EQ(outcome.code, 0) << outcome.output;
  }
}

} // namespace
} // namespace unwindle::harness
