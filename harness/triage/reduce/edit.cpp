#include "harness/triage/reduce/edit.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/STLExtras.h>

namespace unwindle::triage {

using namespace syntax;

namespace {

bool isCollectable(const Tree& tree, NodeId id) {
  const Node& node = tree.nodes[id];
  Kind holder = tree.nodes[node.parent].kind;
  // One that only it uses itself has lost nothing, and may be what the compiler fails on.
  return isUsedElsewhere(node) && !node.isEntry && !isElement(tree, id) &&
         (holder == Kind::File || (holder == Kind::Class && node.kind != Kind::Base));
}

} // namespace

bool isUsedElsewhere(const Node& node) {
  return llvm::any_of(node.uses, [&](size_t use) { return !node.range.contains(use); });
}

bool isElement(const Tree& tree, NodeId id) {
  const Node& field = tree.nodes[id];
  return field.kind == Kind::Field && llvm::any_of(tree.nodes, [&](const Node& node) {
           return node.kind == Kind::List && node.type == tree.nodes[field.parent].type;
         });
}

Change removalOf(const Tree& tree, NodeId id) {
  const Node& node = tree.nodes[id];
  bool leavesHole = isStatement(node.kind) && node.kind != Kind::Handler &&
                    tree.nodes[node.parent].kind != Kind::Block;
  return {node.range, leavesHole ? ";" : ""};
}

Edit hoisting(Range whole, Range part) {
  return {{{{whole.begin, part.begin}, " "}, {{part.end, whole.end}, " "}}};
}

Change removalOfItem(std::span<const Range> items, size_t index) {
  if (index != 0)
    return {{items[index - 1].end, items[index].end}};
  return {{items[0].begin, items.size() == 1 ? items[0].end : items[1].begin}};
}

Edit resolve(const Tree& tree, Edit edit) {
  // Nodes that share their text can make a reducer ask for a range that ends before it begins.
  std::erase_if(edit.changes, [](const Change& each) { return each.range.end < each.range.begin; });
  std::vector<NodeId> unwanted = std::exchange(edit.unwanted, {});
  for (size_t before = 0; std::exchange(before, unwanted.size()) != unwanted.size();) {
    llvm::BitVector isGone(tree.text.size() + 1);
    for (const Change& change : edit.changes)
      isGone.set(change.range.begin, change.range.end);
    for (NodeId id : unwanted)
      isGone.set(tree.nodes[id].range.begin, tree.nodes[id].range.end);
    std::erase_if(unwanted, [&](NodeId id) {
      for (NodeId inner = id; inner <= tree.nodes[id].last; ++inner)
        if (llvm::is_contained(edit.needed, inner) ||
            llvm::any_of(tree.nodes[inner].uses, [&](size_t use) { return !isGone[use]; }))
          return true;
      return false;
    });
  }
  for (NodeId id : unwanted)
    edit.changes.push_back(removalOf(tree, id));
  return edit;
}

bool merge(Edit& into, const Edit& other) {
  for (const Change& ours : into.changes)
    for (const Change& theirs : other.changes)
      if (ours.range.overlaps(theirs.range))
        return false;
  llvm::append_range(into.changes, other.changes);
  llvm::append_range(into.needed, other.needed);
  into.sparesMembers |= other.sparesMembers;
  return true;
}

std::string apply(const Tree& tree, Edit edit) {
  for (NodeId id = 0; id < tree.nodes.size(); ++id)
    if (isCollectable(tree, id) && (!edit.sparesMembers || tree.nodes[id].parent == 0))
      edit.unwanted.push_back(id);
  return withChanges(tree.text, resolve(tree, std::move(edit)).changes);
}

} // namespace unwindle::triage
