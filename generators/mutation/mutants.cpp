#include "generators/mutation/mutants.h"

#include "generators/mutation/mutator.h"
#include "generators/mutation/renaming.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace unwindle::mutation {

using namespace syntax;
using llvm::StringRef;

namespace {

constexpr size_t parentsPerCase = 4;
constexpr unsigned mostChanges = 6;
constexpr unsigned attemptsPerChange = 4;
constexpr unsigned roundsOfVetting = 4;

/// A parsed parent, with the one entry that its copies keep.
struct Stock {
  Tree tree;
  bool isC;
  Names names;
  NodeId entry;
  Nodes reached;
  std::string suffix; ///< Of its control.
  Entries control = {};
};

std::optional<NodeId> pickEntry(const Tree& tree, random::Random& random) {
  Nodes entries;
  for (auto [id, node] : llvm::enumerate(tree.nodes)) {
    if (node.isEntry && node.name == "main")
      return id;
    if (node.isEntry && !node.name.empty())
      entries.push_back(id);
  }
  return entries.empty() ? std::nullopt : std::optional(random.pick(entries));
}

bool replacesAllocation(const Tree& tree, const Node& node) {
  StringRef head = StringRef(tree.at(node.range)).split('(').first;
  return node.kind == Kind::Function && node.parent == 0 && !head.contains("::operator") &&
         (head.contains("operator new") || head.contains("operator delete"));
}

/// A copy that has one entry, and can stand in a file with other copies.
Rewrite startCopy(const Stock& stock, bool isControl) {
  const Tree& tree = stock.tree;
  const Node& entry = tree.nodes[stock.entry];
  Rewrite rewrite(tree);
  Names hidden;
  for (const Node& node : tree.nodes)
    if (node.isEntry && &node != &entry)
      hidden.insert(node.name);
  for (const Node& node : tree.nodes)
    if (!isControl && replacesAllocation(tree, node))
      rewrite.replace(node.range, "");
    else if (stock.isC && node.kind == Kind::Function && hidden.contains(node.name))
      rewrite.insert(node.range.begin, "static ");
    else if (node.isEntry && &node != &entry)
      rewrite.insert(node.range.begin, "inline ");
  // It is about to lose its name, and with that its right to have no return statement.
  if (entry.name == "main")
    rewrite.wrap({entry.range.end - 1, entry.range.end}, "return 0; ");
  return rewrite;
}

/// A header that only one of them needs would slow down every reduction of the others' mutants.
bool canShareCase(const Parent& left, const Parent& right) {
  auto headersOf = [](StringRef text) {
    Names headers;
    for (StringRef line : llvm::split(text, '\n'))
      if (line.consume_front("#include"))
        headers.emplace(line.trim());
    return headers;
  };
  return left.flags == right.flags && left.isC == right.isC &&
         headersOf(left.text) == headersOf(right.text);
}

class Breeder {
public:
  Breeder(const Parent& first, const random::CaseOptions& options, uint32_t paths,
          random::Random& random)
      : standards{first.profile, paths}, random(random), traits(traitsOf(options) | NewCourse) {
    made.source = {first.isC ? "case.c" : "case.cpp",
                   random::lineFor(first.flags) + std::string(preludeFor(first.isC))};
    if (first.isC)
      traits &= ~Objects;
    if (first.isC || llvm::is_contained(first.flags, "-fno-exceptions"))
      traits &= ~(Exceptions | ThrowingDestructors);
  }

  void addControls(std::span<const Parent> parents, bool areJudged) {
    std::vector<std::string> controls;
    for (const Parent& parent : parents) {
      Tree tree = read({made.source.path, std::string(parent.text)}, standards.profile);
      std::optional<NodeId> entry = pickEntry(tree, random);
      if (!entry)
        continue;
      const Stock& stock =
          stocks.emplace_back(tree, parent.isC, namesOf(tree), *entry,
                              nodesReachedFrom(tree, *entry), fmt::format("_p{}", stocks.size()));
      controls.push_back("\n" + renamed(startCopy(stock, true).text(), stock.names, stock.suffix));
    }
    for (auto [stock, text, entries] :
         llvm::zip(stocks, controls, vet(made.source, controls, controls.size(), standards))) {
      stock.control = entries;
      made.source.text += entries.empty() ? "" : text;
      for (const std::string& entry : areJudged ? entries : Entries{})
        made.parents[entry];
    }
    std::erase_if(stocks, [](const Stock& stock) { return stock.control.empty(); });
  }

  RewrittenCase breed(unsigned wanted) {
    const Source head = made.source;
    for (unsigned round = 0; round < roundsOfVetting && !stocks.empty() && made.functions < wanted;
         ++round) {
      unsigned missing = wanted - made.functions;
      std::vector<Entries> lineages(missing + (missing / 2) + 2);
      std::vector<std::string> mutants;
      mutants.reserve(lineages.size());
      for (Entries& lineage : lineages)
        mutants.push_back("\n" + makeMutant(lineage));
      for (auto [text, lineage, entries] :
           llvm::zip(mutants, lineages, vet(head, mutants, missing, standards))) {
        made.source.text += entries.empty() ? "" : text;
        made.functions += entries.empty() ? 0 : 1;
        for (const std::string& entry : entries)
          made.parents[entry] = lineage;
      }
    }
    return std::move(made);
  }

private:
  std::string makeMutant(Entries& lineage) {
    const Stock& stock = stocks[mutantsMade % stocks.size()];
    lineage = stock.control;
    Rewrite rewrite = startCopy(stock, false);
    Mutator mutator(rewrite, random, stock.reached, traits);
    unsigned changes = random.between(2, mostChanges);
    for (unsigned attempts = changes * attemptsPerChange; changes > 0 && attempts > 0; --attempts)
      changes -= change(mutator, lineage) ? 1 : 0;
    return renamed(rewrite.text(), stock.names, fmt::format("_m{}", mutantsMade++));
  }

  bool change(Mutator& mutator, Entries& lineage) {
    switch (random.below(8)) {
    case 0:
    case 1: return mutator.insertStatement();
    case 2: return mutator.declareGuard();
    case 3: return mutator.wrapStatements();
    case 4: return mutator.wrapExpression();
    case 5: return mutator.moveInitializer();
    case 6: return mutator.makeDestructorThrow();
    default: return splice(mutator, lineage);
    }
  }

  /// The statements go on using the declarations of their donor's control.
  bool splice(Mutator& mutator, Entries& lineage) {
    const Stock& donor = stocks[random.below(stocks.size())];
    Rewrite unchanged(donor.tree);
    std::optional<std::string_view> statements =
        Mutator(unchanged, random, donor.reached, traits).pickPortableStatements();
    if (!statements || !mutator.splice(renamed(*statements, donor.names, donor.suffix)))
      return false;
    llvm::append_range(lineage, donor.control);
    return true;
  }

  const Standards standards;
  random::Random& random;
  unsigned traits;
  std::vector<Stock> stocks;
  RewrittenCase made;
  unsigned mutantsMade = 0;
};

} // namespace

RewrittenCase mutate(std::vector<Parent> parents, const random::CaseOptions& options,
                     uint32_t paths, bool judgesParents) {
  random::Random random(options.seed);
  for (size_t count = parents.size(); count > 1; --count)
    std::swap(parents[count - 1], parents[random.below(count)]);
  while (!parents.empty()) {
    std::vector<Parent> chosen;
    std::vector<Parent> rest;
    for (Parent& parent : parents) {
      bool fits =
          chosen.empty() || (chosen.size() < parentsPerCase && canShareCase(chosen[0], parent));
      (fits ? chosen : rest).push_back(std::move(parent));
    }
    Breeder breeder(chosen[0], options, paths, random);
    breeder.addControls(chosen, judgesParents);
    if (RewrittenCase made = breeder.breed(options.functions); made.functions != 0)
      return made;
    parents = std::move(rest);
  }
  return {};
}

} // namespace unwindle::mutation
