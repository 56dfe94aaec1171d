#pragma once

#include "generators/mutation/anatomy.h"
#include "generators/mutation/patterns.h"
#include "generators/random/random.h"
#include "oracle/syntax/rewrite.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace unwindle::mutation {

/// Makes changes at random places of a draft. Each may decline, and then has changed nothing. They
/// aim at valid code, but only the oracle can tell.
class Mutator {
public:
  /// It works on `nodes`, and uses no pattern that needs more than `traits`.
  Mutator(syntax::Rewrite& rewrite, random::Random& random, Nodes nodes, unsigned traits)
      : rewrite(rewrite), tree(rewrite.tree), random(random), nodes(std::move(nodes)),
        traits(traits) {}

  bool insertStatement();
  bool declareGuard();
  bool wrapStatements();
  bool wrapExpression();
  bool moveInitializer();
  bool makeDestructorThrow();
  /// Puts a block of foreign code before a statement.
  bool splice(std::string_view statements);

  /// Statements that would mean the same in any function.
  std::optional<std::string_view> pickPortableStatements();

private:
  struct Filling {
    std::string_view hole = {};
    std::string_view type = {};
    std::string_view name = {};
  };
  /// The text before and after the last HOLE.
  using Halves = std::pair<std::string, std::string>;

  const syntax::NodeId* pickNode(llvm::function_ref<bool(const syntax::Node&)> accepts);
  const syntax::NodeId* pickStatement();
  Run pickRunFrom(syntax::NodeId statement);
  unsigned traitsAt(syntax::NodeId id) const;
  std::optional<Halves> fill(Patterns patterns, syntax::NodeId at, unsigned more, Filling filling);
  bool wrap(Patterns patterns, syntax::NodeId at, syntax::Range range, unsigned more = 0);

  syntax::Rewrite& rewrite;
  const syntax::Tree& tree;
  random::Random& random;
  const Nodes nodes;
  const unsigned traits;
  unsigned lastTag = 0;
  std::vector<std::string_view> throwingClasses;
};

} // namespace unwindle::mutation
