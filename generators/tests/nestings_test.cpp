#include "generators/exhaustive/nestings.h"
#include "oracle/syntax/tree.h"

#include <gmock/gmock.h>
#include <llvm/Support/xxhash.h>

namespace unwindle::generators {
namespace {

// The independent count writes out every well-bracketed word, and then reads each to see how many
// programs it stands for. S, L and T open a scope, a loop and a try; A and E switch from a try to
// one of the two handlers; ')' closes; the small letters are return, throw, rethrow (w), break,
// continue and goto.
uint64_t programsOf(const std::string& word) {
  struct Block {
    char opener;
    size_t parent;
    unsigned statements = 0;
  };
  std::vector<Block> blocks{{'F', 0}};
  std::vector<std::pair<char, size_t>> jumps;
  size_t current = 0;
  for (char letter : word) {
    if (letter == ')' || letter == 'A' || letter == 'E')
      current = blocks[current].parent;
    else
      ++blocks[current].statements;
    if (std::isupper(letter) != 0)
      blocks.push_back({letter, std::exchange(current, blocks.size())});
    else if (letter != ')')
      jumps.emplace_back(letter, current);
  }
  uint64_t programs = 1;
  for (auto [jump, block] : jumps) {
    std::string openers;
    unsigned targets = 0;
    for (; block != 0; block = blocks[block].parent) {
      openers += blocks[block].opener;
      targets += blocks[blocks[block].parent].statements + 1;
    }
    const char* needed = jump == 'w' ? "AE" : jump == 'b' || jump == 'c' ? "L" : nullptr;
    if (needed && openers.find_first_of(needed) == std::string::npos)
      return 0;
    programs *= jump == 'g' ? targets : 1;
  }
  return programs;
}

uint64_t countWords(std::string_view starters, unsigned size, const std::string& word = "",
                    const std::string& open = "") {
  uint64_t count = size == 0 && open.empty() ? programsOf(word) : 0;
  for (char letter : size == 0 ? "" : starters)
    count += countWords(starters, size - 1, word + letter,
                        std::isupper(letter) != 0 ? letter + open : open);
  if (open.starts_with('T'))
    for (char handler : {'A', 'E'})
      count += countWords(starters, size, word + handler, handler + open.substr(1));
  else if (!open.empty())
    count += countWords(starters, size, word + ')', open.substr(1));
  return count;
}

std::string caseUpTo(unsigned size, const random::CaseOptions& options = {}) {
  exhaustive::Nestings all(options);
  return all.caseOf(all.between(0, all.countUpTo(size)));
}

TEST(Nestings, AreAsManyAsAnIndependentCountFinds) {
  exhaustive::Nestings all({});
  exhaustive::Nestings plain({.exceptions = false});
  for (unsigned size = 0; size <= 4; ++size) {
    EXPECT_EQ(all.countOf(size), countWords("SLTrtwbcg", size)) << size;
    EXPECT_EQ(plain.countOf(size), countWords("SLrbcg", size)) << size;
  }
  EXPECT_EQ(all.countOf(1), 6); // return, throw, a scope, a loop, and a try with either handler
  EXPECT_GT(all.countOf(exhaustive::largestNesting), all.countOf(exhaustive::largestNesting - 1));
}

TEST(Nestings, HaveNoDuplicates) {
  exhaustive::Nestings all({});
  std::set<std::string> bodies;
  for (const exhaustive::Nesting& program : all.between(0, all.countUpTo(4))) {
    std::string text = all.caseOf({program});
    bodies.insert(text.substr(text.find("() {")));
  }
  EXPECT_EQ(bodies.size(), all.countUpTo(4));
}

TEST(Nestings, AreValid) {
  EXPECT_THAT(syntax::errorsIn({"a.cpp", caseUpTo(3)}, {}), testing::IsEmpty());
  EXPECT_THAT(syntax::errorsIn({"a.cpp", caseUpTo(3, {.exceptions = false})},
                               {{"-std=c++17", "-fno-exceptions"}}),
              testing::IsEmpty());
}

TEST(Nestings, KeepTheirNumbersWhileTheFamilyKeepsItsName) {
  EXPECT_EQ(exhaustive::Nestings({}).family(), "grammar 1, with throwing destructors");
  EXPECT_EQ(llvm::xxh3_64bits(caseUpTo(3)), 7607949143758592756U);
}

} // namespace
} // namespace unwindle::generators
