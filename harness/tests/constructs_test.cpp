#include "harness/triage/identity/constructs.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

namespace unwindle::harness {
namespace {

std::string constructsOf(const std::string& text) {
  Source source{"case.cpp", "struct A { A(int); ~A(); }; struct B { A m; };\n" + text};
  Profile profile{{"-std=c++20"}};
  EXPECT_THAT(syntax::errorsIn(source, profile), testing::IsEmpty()) << text;
  // The names must outlive the tree.
  std::set<std::string_view> constructs = triage::constructsIn(syntax::read(source, profile));
  return llvm::join(constructs, "+");
}

TEST(Constructs, ACommaCountsOnlyBeforeAnAggregate) {
  EXPECT_EQ(constructsOf("void f() { A(0), B{1}; }"), "aggregate+comma");
  EXPECT_EQ(constructsOf("void f() { B{1}, A(0); }"), "aggregate");
  EXPECT_EQ(constructsOf("void f() { A(0), A{1}; }"), "");
  EXPECT_EQ(constructsOf("void g(int, B); void f() { g(0, B{1}); }"), "aggregate");
}

TEST(Constructs, KeywordsCount) {
  EXPECT_EQ(constructsOf("template <class> consteval int f() { return static_cast<int>(0); }"),
            "cast+consteval+template");
}

TEST(Constructs, RoomForAPlacementNewIsNoArray) {
  EXPECT_EQ(constructsOf("void f() { unsigned char room[8]; }"), "");
  EXPECT_EQ(constructsOf("void f() { A all[1] = {1}; }"), "array");
}

TEST(Constructs, AnAwaitCountsInAConditionAndNotInTheRestOfItsStatement) {
  auto ofBody = [](const std::string& body) {
    return constructsOf(R"(#include <coroutine>
      struct W : std::suspend_never { int await_resume(); };
      struct Task { struct promise_type {
        Task get_return_object(); W initial_suspend(); std::suspend_never final_suspend() noexcept;
        void unhandled_exception(); void return_void(); }; };
      Task f() { )" + body +
                        "}");
  };
  EXPECT_EQ(ofBody("if (co_await W()) {}"), "condition-await+coroutine");
  EXPECT_EQ(ofBody("if (int n = co_await W()) {}"), "condition-await+coroutine");
  EXPECT_EQ(ofBody("for (; co_await W();) {}"), "condition-await+coroutine+loop");
  EXPECT_EQ(ofBody("for (;; co_await W()) {}"), "coroutine+loop");
  EXPECT_EQ(ofBody("if (1) co_await W(); else { co_await W(); }"), "coroutine");
}

} // namespace
} // namespace unwindle::harness
