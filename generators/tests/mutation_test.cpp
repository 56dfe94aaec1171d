#include "generators/mutation/mutants.h"
#include "generators/mutation/mutator.h"
#include "generators/mutation/renaming.h"

#include <gmock/gmock.h>
#include <llvm/Support/Regex.h>

#include <numeric>

namespace unwindle::generators {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;

syntax::Tree treeOf(const std::string& text) { return syntax::read({"a.cpp", text}, {}); }

mutation::Nodes everyNodeOf(const syntax::Tree& tree) {
  mutation::Nodes nodes(tree.nodes.size());
  std::iota(nodes.begin(), nodes.end(), 0);
  return nodes;
}

/// The statement that is written so.
mutation::Run runOf(const syntax::Tree& tree, std::string_view text) {
  for (syntax::NodeId id : everyNodeOf(tree))
    if (tree.at(tree.nodes[id].range) == text)
      return {tree, {&id, 1}};
  throw std::invalid_argument(std::string(text));
}

TEST(Rewrite, NestsItsChangesAndRefusesThoseThatCross) {
  syntax::Tree tree{syntax::Lexed("abcdef")};
  syntax::Rewrite rewrite(tree);
  EXPECT_TRUE(rewrite.replace({1, 3}, "X"));
  EXPECT_TRUE(rewrite.wrap({1, 3}, "(", ")"));
  EXPECT_TRUE(rewrite.wrap({1, 3}, "<", ">"));
  EXPECT_TRUE(rewrite.wrap({1, 5}, "[", "]"));
  EXPECT_TRUE(rewrite.insert(3, "+"));
  EXPECT_TRUE(rewrite.insert(1, "-"));
  EXPECT_FALSE(rewrite.wrap({4, 6}, "{", "}"));
  EXPECT_FALSE(rewrite.insert(2, "!"));
  EXPECT_FALSE(rewrite.replace({1, 3}, "Y"));
  EXPECT_EQ(rewrite.text(), "a-[(<X>)+de]f");
}

TEST(Renaming, TouchesOnlyTheFilesOwnNames) {
  syntax::Tree tree = treeOf(R"(extern "C" int puts(const char*);
namespace std { struct tag; } enum { n }; template <class> struct C { int m; };
int main() { puts("C\n\"n"); return n; })");
  EXPECT_THAT(mutation::namesOf(tree), ElementsAre("C", "main", "n"));
  EXPECT_EQ(mutation::renamed("#include <n>\r\n// n'\r\n\r\nn/* n */+1'000+nn+@n+'\"'+n+\"\\\"n\"",
                              {"n"}, "_1"),
            "#include <n>\nn_1 +1'000+nn+n+'\"'+n_1+\"\\\"n\"\n");
}

TEST(Anatomy, KnowsWhatCanBeEnclosedOrMoved) {
  syntax::Tree tree = treeOf(R"(void g(int); void f(int p) {
    int a = 1; int b; goto l; l: g(1); g(a); while (p) { break; } switch (p) { case 1: g(2); } })");
  EXPECT_FALSE(runOf(tree, "int a = 1;").canBeEnclosed());
  EXPECT_FALSE(runOf(tree, "l: g(1);").canBeEnclosed());
  EXPECT_FALSE(runOf(tree, "case 1: g(2);").canBeEnclosed());
  EXPECT_TRUE(runOf(tree, "switch (p) { case 1: g(2); }").canBeEnclosed());
  EXPECT_TRUE(runOf(tree, "{ break; }").hasJumpOut());
  EXPECT_FALSE(runOf(tree, "while (p) { break; }").hasJumpOut());
  EXPECT_TRUE(runOf(tree, "g(a);").needsItsFunction());
  EXPECT_FALSE(runOf(tree, "g(2);").needsItsFunction());
  EXPECT_THAT(mutation::numbersAt(tree, tree.nodes.size() - 1), ElementsAre("p", "a"));
}

// A pattern that never compiles would be dropped for ever, with no sign.
TEST(Mutator, EveryPatternGivesValidCode) {
  const Profile msvc{.platform = core::Platform::Msvc};
  syntax::Tree objects = treeOf(R"(struct T { T(int); ~T(); };
    void f(int n) { for (;;) try {} catch (...) { T t(1); T u = T(2); } })");
  syntax::Tree structured = syntax::read({"a.cpp", "void f() { __try {} __finally {} }"}, msvc);
  std::string text(mutation::preludeFor(false));
  random::Random random(1);
  for (unsigned copy = 0; copy < 400; ++copy) {
    syntax::Rewrite rewrite(copy % 16 == 0 ? structured : objects);
    mutation::Mutator mutator(rewrite, random, everyNodeOf(rewrite.tree),
                              mutation::traitsOf({.structured = true}) | mutation::NewCourse);
    std::invoke(
        random.pick({&mutation::Mutator::insertStatement, &mutation::Mutator::declareGuard,
                     &mutation::Mutator::wrapExpression, &mutation::Mutator::moveInitializer}),
        mutator);
    if (copy % 2 == 0)
      mutator.wrapStatements();
    text +=
        mutation::renamed(rewrite.text(), mutation::namesOf(rewrite.tree), std::to_string(copy));
  }
  for (size_t error : syntax::errorsIn({"a.cpp", text}, msvc))
    ADD_FAILURE() << text.substr(error - 60, 120);
  for (mutation::Patterns patterns : {mutation::insertions, mutation::guards, mutation::wrappings,
                                      mutation::operands, mutation::contexts})
    for (const mutation::Pattern& pattern : patterns) {
      std::string shape = llvm::Regex::escape(mutation::renamed(pattern.text, {}, ""));
      shape.pop_back();
      for (const char* word : {"TAG", "VALUE", "HOLE", "TYPE", "NAME"})
        for (size_t at = 0; (at = shape.find(word)) != std::string::npos;)
          shape.replace(at, std::strlen(word), "[^\n]*");
      EXPECT_THAT(text, testing::ContainsRegex(shape));
    }
}

TEST(Mutator, MakesADestructorThrowInEachOfItsDeclarations) {
  syntax::Tree tree = treeOf("struct T { ~T() noexcept; }; T::~T() noexcept(true) {}");
  syntax::Rewrite rewrite(tree);
  random::Random random(0);
  EXPECT_FALSE(mutation::Mutator(rewrite, random, everyNodeOf(tree), mutation::Objects)
                   .makeDestructorThrow());
  EXPECT_TRUE(mutation::Mutator(rewrite, random, everyNodeOf(tree), mutation::traitsOf({}))
                  .makeDestructorThrow());
  EXPECT_EQ(rewrite.text(),
            "struct T { ~T() noexcept(false); }; T::~T() noexcept(false) {@step(1, 0); }");
}

TEST(Vetting, KeepsOnlyWhatTheOracleCanJudge) {
  std::vector<std::string> programs{"void invalid() { nothing(); }\n",
                                    "void good() { g(1); }\n",
                                    "void undefined() { int x; g(x); }\n",
                                    "void endless() { for (;;) g(1); }\n",
                                    "void unsupported() { long double x = 1; g(x); }\n",
                                    "void also() {}\n",
                                    "void spare() {}\n"};
  EXPECT_THAT(mutation::vet({"a.cpp", "void g(int);\n"}, programs, 2, {{}, 16}),
              ElementsAre(IsEmpty(), ElementsAre("good"), IsEmpty(), IsEmpty(), IsEmpty(),
                          ElementsAre("also"), IsEmpty()));
}

TEST(Mutants, HaveOneEntryEachAndNameTheirParents) {
  std::vector<mutation::Parent> parents{
      {"struct T { T(int); ~T(); }; void helper() { T(2); } int main() { T t(1); helper(); }"},
      {"this is not C++"},
      {"void mark(int); void open() { mark(77); }"}};
  mutation::RewrittenCase made = mutate(parents, {.seed = 1, .functions = 30}, 16, false);
  EXPECT_EQ(made.functions, 30);
  EXPECT_THAT(made.parents, SizeIs(30));
  EXPECT_THAT(readCase(made.source).program.entries, SizeIs(32));
  EXPECT_THAT(made.source.text, Not(HasSubstr("this is not")));
  unsigned spliced = 0;
  for (const auto& [entry, lineage] : made.parents) {
    EXPECT_THAT(lineage.at(0), testing::StartsWith(entry.substr(0, 5) + "p"));
    spliced += lineage.front() != lineage.back() ? 1 : 0;
  }
  EXPECT_NE(spliced, 0);
  EXPECT_EQ(mutate(parents, {.seed = 1, .functions = 30}, 16, false).source.text, made.source.text);
}

} // namespace
} // namespace unwindle::generators
