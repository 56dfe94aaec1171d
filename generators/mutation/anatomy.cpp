#include "generators/mutation/anatomy.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

namespace unwindle::mutation {

using namespace syntax;

namespace {

bool isUsedIn(const Node& node, Range range) {
  return llvm::any_of(node.uses, [&](size_t use) { return range.contains(use); });
}

bool isNeededBy(const Tree& tree, NodeId declaration, Range user) {
  return tree.nodes[declaration].isUsedImplicitly ||
         llvm::any_of(llvm::seq_inclusive(declaration, tree.nodes[declaration].last),
                      [&](NodeId id) { return isUsedIn(tree.nodes[id], user); });
}

} // namespace

Nodes nodesReachedFrom(const Tree& tree, NodeId entry) {
  while (tree.nodes[entry].parent != 0)
    entry = tree.nodes[entry].parent;
  Nodes declarations{entry};
  Nodes nodes;
  for (size_t next = 0; next < declarations.size(); ++next) {
    const Node& user = tree.nodes[declarations[next]];
    llvm::append_range(nodes, llvm::seq_inclusive(declarations[next], user.last));
    for (NodeId other : tree.nodes[0].children)
      if (!llvm::is_contained(declarations, other) && isNeededBy(tree, other, user.range))
        declarations.push_back(other);
  }
  return nodes;
}

Nodes surroundingsOf(const Tree& tree, NodeId id) {
  Nodes around;
  while (id = tree.nodes[id].parent,
         !llvm::is_contained({Kind::File, Kind::Function, Kind::Lambda}, tree.nodes[id].kind))
    around.push_back(id);
  return around;
}

NodeId ownerOf(const Tree& tree, NodeId id) {
  Nodes around = surroundingsOf(tree, id);
  return tree.nodes[around.empty() ? id : around.back()].parent;
}

std::span<const NodeId> statementsFrom(const Tree& tree, NodeId statement) {
  const Nodes& all = tree.nodes[tree.nodes[statement].parent].children;
  return {llvm::find(all, statement), all.end()};
}

std::optional<NodeId> variableOf(const Tree& tree, NodeId statement) {
  const Node& node = tree.nodes[statement];
  if (!isDeclaration(tree, statement) || node.children.size() != 1 ||
      tree.nodes[node.children[0]].kind != Kind::Variable)
    return std::nullopt;
  return node.children[0];
}

bool isDeclaration(const Tree& tree, NodeId statement) {
  const Node& node = tree.nodes[statement];
  return node.kind == Kind::OtherStatement && !node.children.empty() &&
         tree.nodes[node.children[0]].kind < Kind::Block;
}

std::vector<std::string> numbersAt(const Tree& tree, NodeId id) {
  std::vector<std::string> names;
  auto add = [&](const Node& variable) {
    if (variable.sort == Sort::Number && !variable.name.empty())
      names.push_back(variable.name);
  };
  for (NodeId child : tree.nodes[ownerOf(tree, id)].children)
    if (tree.nodes[child].kind == Kind::Parameter)
      add(tree.nodes[child]);
  for (NodeId around : surroundingsOf(tree, id))
    for (NodeId statement : tree.nodes[around].children)
      if (std::optional<NodeId> variable = variableOf(tree, statement);
          variable && tree.nodes[statement].last < id && !tree.nodes[*variable].children.empty())
        add(tree.nodes[*variable]);
  return names;
}

Run::Run(const Tree& tree, std::span<const NodeId> statements)
    : range{tree.nodes[statements.front()].range.begin, tree.nodes[statements.back()].range.end},
      tree(tree), first(statements.front()), last(tree.nodes[statements.back()].last) {}

/// Whether the run holds something of that kind around the node.
bool Run::isInside(NodeId id, Kind kind) const {
  for (; id >= first; id = tree.nodes[id].parent)
    if (tree.nodes[id].kind == kind)
      return true;
  return false;
}

bool Run::canBeEnclosed() const {
  return llvm::all_of(llvm::seq_inclusive(first, last), [&](NodeId id) {
    return (tree.nodes[id].kind != Kind::Case || isInside(id, Kind::Switch)) &&
           llvm::all_of(tree.nodes[id].uses, [&](size_t use) { return range.contains(use); });
  });
}

bool Run::hasJumpOut() const {
  return llvm::any_of(llvm::seq_inclusive(first, last), [&](NodeId id) {
    Kind kind = tree.nodes[id].kind;
    return ownerOf(tree, id) < first && (kind == Kind::Return || kind == Kind::Goto ||
                                         (kind == Kind::Jump && !isInside(id, Kind::Loop)));
  });
}

bool Run::needsItsFunction() const {
  return llvm::any_of(llvm::seq<NodeId>(1, first), [&](NodeId id) {
    return isUsedIn(tree.nodes[id], range) && ownerOf(tree, id) != 0;
  });
}

} // namespace unwindle::mutation
