#pragma once

// Questions about a parsed text, which say where it can be changed.

#include "oracle/syntax/tree.h"

#include <span>

namespace unwindle::mutation {

using Nodes = std::vector<syntax::NodeId>;

/// The nodes of the declaration that holds `entry`, and of all those that it may need.
Nodes nodesReachedFrom(const syntax::Tree& tree, syntax::NodeId entry);

/// The innermost function or lambda around a node, or the file if there is none.
syntax::NodeId ownerOf(const syntax::Tree& tree, syntax::NodeId id);
/// The nodes between a node and its owner, the innermost first.
Nodes surroundingsOf(const syntax::Tree& tree, syntax::NodeId id);
/// The statement, and those after it in its block.
std::span<const syntax::NodeId> statementsFrom(const syntax::Tree& tree, syntax::NodeId statement);

/// The variable that a statement declares, if it declares just that.
std::optional<syntax::NodeId> variableOf(const syntax::Tree& tree, syntax::NodeId statement);
bool isDeclaration(const syntax::Tree& tree, syntax::NodeId statement);
/// The parameters and initialised local variables that hold numbers, and are in scope at a node.
std::vector<std::string> numbersAt(const syntax::Tree& tree, syntax::NodeId id);

/// Consecutive statements of one block.
class Run {
public:
  Run(const syntax::Tree& tree, std::span<const syntax::NodeId> statements);

  /// No jump enters it, and nothing outside names what it declares.
  bool canBeEnclosed() const;
  bool hasJumpOut() const;
  /// It names a local variable or type that is declared outside it.
  bool needsItsFunction() const;

  const syntax::Range range;

private:
  bool isInside(syntax::NodeId id, syntax::Kind kind) const;

  const syntax::Tree& tree;
  syntax::NodeId first;
  syntax::NodeId last;
};

} // namespace unwindle::mutation
