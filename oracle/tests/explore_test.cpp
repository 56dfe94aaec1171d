#include "oracle/input_error.h"
#include "oracle/tests/loaded.h"

#include <gmock/gmock.h>

namespace unwindle {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

std::vector<std::string> tracesOf(const Loaded& loaded, const paths::Exploration& exploration) {
  std::vector<std::string> traces;
  traces.reserve(exploration.paths.size());
  for (const paths::Path& path : exploration.paths)
    traces.push_back(loaded.trace(paths::printPath(path, loaded.translated.program)));
  return traces;
}

TEST(Explore, ExhaustsASmallTree) {
  Loaded loaded("bool pick() noexcept; void work(); void f() { if (pick()) work(); }");
  paths::Exploration exploration = paths::explore(loaded.code, loaded.entry);
  EXPECT_TRUE(exploration.exhaustive);
  EXPECT_THAT(tracesOf(loaded, exploration),
              UnorderedElementsAre("pick()=false returns", "pick()=true work() returns",
                                   "pick()=true work() throw escapes"));
}

TEST(Explore, ThrowsTheNamedTypeADerivedOneAndAStranger) {
  Loaded loaded("struct E {}; void work(); void f() { try { work(); } catch (E&) {} }");
  EXPECT_THAT(tracesOf(loaded, paths::explore(loaded.code, loaded.entry)),
              UnorderedElementsAre("work() returns", "work() throw escapes",
                                   "work() throw(E) returns",
                                   "work() throw(class derived from E) returns"));
}

TEST(Explore, SortsTypesAgainAtARethrow) {
  Loaded loaded(
      "void work(); void note() noexcept;"
      "void f() { try { work(); } catch (...) { try { throw; } catch (int) { note(); } } }");
  EXPECT_THAT(tracesOf(loaded, paths::explore(loaded.code, loaded.entry)),
              Contains("work() throw(int) note() returns"));
}

TEST(Explore, FindsTheNumberThatABranchNeeds) {
  Loaded loaded(
      "int next() noexcept; void hit() noexcept; void f() { if (next() + 5 == 123456) hit(); }");
  paths::Exploration exploration = paths::explore(loaded.code, loaded.entry, 8);
  EXPECT_FALSE(exploration.exhaustive);
  EXPECT_THAT(tracesOf(loaded, exploration), Contains("next()=123451 hit() returns"));
}

TEST(Explore, SpendsASmallBudgetOnEveryFirstThrow) {
  std::string body;
  for (int call = 0; call < 20; ++call)
    body += "try { work(" + std::to_string(call) + "); } catch (...) { work(-1); }";
  Loaded loaded("void work(int); void f() {" + body + "}");
  paths::Exploration exploration = paths::explore(loaded.code, loaded.entry, 21);
  EXPECT_FALSE(exploration.exhaustive);
  for (int call = 0; call < 20; ++call)
    EXPECT_THAT(tracesOf(loaded, exploration),
                Contains(HasSubstr("work(" + std::to_string(call) + ") throw")));
}

TEST(Explore, IsNotExhaustiveWhereValuesAreOnlySampled) {
  for (const char* source :
       {"void g(int&, bool&); void a(); void f() { int n; bool b; g(n, b); if (b) a(); }",
        "struct N { N* next; }; void a(); void f(N& n) { if (n.next) a(); }",
        "void work(); void f() { for (;;) work(); }"}) {
    Loaded loaded(source);
    EXPECT_FALSE(paths::explore(loaded.code, loaded.entry).exhaustive) << source;
  }
}

TEST(Explore, LeavesOutAnUndefinedPathThatHidesNothing) {
  Loaded loaded("void note(int) noexcept; void f(int* p) { note(*p); }");
  paths::Exploration exploration = paths::explore(loaded.code, loaded.entry);
  EXPECT_EQ(exploration.undefinedPaths, 1);
  EXPECT_FALSE(exploration.stopReason);
}

TEST(Explore, DoesNotPassCallsThatOnlyUndefinedPathsLeadTo) {
  Loaded loaded("void note(int); void f() { int* p = nullptr; note(0); note(*p); }");
  paths::Exploration exploration = paths::explore(loaded.code, loaded.entry);
  EXPECT_FALSE(exploration.paths.empty());
  ASSERT_TRUE(exploration.stopReason);
  EXPECT_EQ(exploration.stopReason->status, machine::Status::Undefined);
}

TEST(Explore, ListsTheCallsThatNoPathReaches) {
  Loaded loaded("static bool on; void a();\nvoid f() {\n  a();\n  if (on)\n    a();\n}");
  EXPECT_THAT(paths::explore(loaded.code, loaded.entry).unreachedLines, ElementsAre(5));
}

TEST(Path, SurvivesPrintingAndParsing) {
  Loaded loaded("template <class, class> struct P {}; struct S { S(int, char); S(); };"
                "int next(); void f(bool b) { try { S(1, 2); S(); if (b && next() == -7) S(); } "
                "catch (P<int, char>&) {} }");
  for (const paths::Path& path : paths::explore(loaded.code, loaded.entry).paths)
    EXPECT_EQ(loaded.path(paths::printPath(path, loaded.translated.program)), path);
}

TEST(Path, RefusesWhatItCannotRead) {
  Loaded loaded("void work(); void f() { work(); }");
  for (const char* text :
       {"work", "work#0=1", "work#1", "play#1=throw", "work#1=throw:int", "work#1=x", "seed=-1"})
    EXPECT_THROW(loaded.path(text), InputError) << text;
}

std::vector<std::string> situationsOf(const std::string& body) {
  Loaded loaded("struct S { S() noexcept; ~S(); }; struct X { ~X() noexcept(false); };"
                "bool pick() noexcept; void work(); void f() {" +
                body + "}");
  std::vector<std::string> names;
  for (auto [cleanup, exit, construct] : paths::explore(loaded.code, loaded.entry).situations)
    names.push_back(
        llvm::join_items(' ', llvm::StringRef(core::describe(cleanup).name),
                         llvm::StringRef(core::departureNames[core::indexOf(exit)]),
                         llvm::StringRef(core::constructNames[core::indexOf(construct)])));
  return names;
}

TEST(Coverage, HoldsWhatRanAndNothingElse) {
  using testing::UnorderedElementsAre;
  EXPECT_THAT(situationsOf("if (false) { S s; }"), testing::IsEmpty());
  EXPECT_THAT(situationsOf("if (pick()) { S s; work(); }"),
              UnorderedElementsAre("scope-exit scope-end branch", "scope-exit exception branch"));
  EXPECT_THAT(situationsOf("pick() && (S(), true);"),
              UnorderedElementsAre("temporary scope-end conditional"));
  EXPECT_THAT(situationsOf("for (;;) { S s; if (pick()) break; return; }"),
              UnorderedElementsAre("scope-exit jump loop", "scope-exit return loop"));
  EXPECT_THAT(
      situationsOf("bool once = true; again: S s; if (once) { once = false; goto again; } return;"),
      UnorderedElementsAre("scope-exit jump-back function", "scope-exit return function"));
  EXPECT_THAT(
      situationsOf("try { S s; X x; } catch (...) {}"),
      testing::IsSupersetOf({"scope-exit scope-end try", "scope-exit destructor-throws try"}));
}

TEST(Coverage, AGapIsASituationWhosePartsHaveMetInPairs) {
  using namespace core;
  std::vector<Situation> covered{{Rule::Temporary, Departure::Exception, Construct::Function},
                                 {Rule::Temporary, Departure::ScopeEnd, Construct::Loop}};
  EXPECT_THAT(gapsIn(covered), testing::IsEmpty());
  covered.push_back({Rule::ScopeExit, Departure::Exception, Construct::Loop});
  EXPECT_EQ(gapsIn(covered),
            (std::vector<Situation>{{Rule::Temporary, Departure::Exception, Construct::Loop}}));
}

} // namespace
} // namespace unwindle
