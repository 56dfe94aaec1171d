#include "oracle/core/prune_order.h"

#include "oracle/core/walk.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace unwindle::core {
namespace {

using Slots = llvm::SmallDenseSet<uint32_t>;

/// What a child does that another could notice.
struct Footprint {
  bool acts = false; ///< Calls, throws, jumps, registers a cleanup or writes shared memory.
  bool readsShared = false;
  Slots reads;
  Slots writes;

  bool touchesShared() const { return acts || readsShared; }
  bool disturbs(const Footprint& other) const {
    // A write to a private slot still counts if the other child throws first.
    return (acts && (other.touchesShared() || !other.writes.empty())) ||
           llvm::any_of(writes, [&](uint32_t slot) {
             return other.reads.contains(slot) || other.writes.contains(slot);
           });
  }
};

class Pruner {
public:
  explicit Pruner(const Function& function) {
    forEachStatement(function.body, [&](const Statement& statement) {
      std::vector<Operand> operands = operandsOf(statement);
      bool isAccess = std::holds_alternative<Load>(statement.node) ||
                      std::holds_alternative<Store>(statement.node);
      for (const Operand& operand : llvm::drop_begin(operands, isAccess ? 1 : 0))
        if (operand.kind == Operand::Kind::Slot)
          escaped.insert(operand.id);
    });
  }

  void prune(Block& block, bool insideInterleaving) {
    Block result;
    result.reserve(block.size());
    for (Statement& statement : block) {
      auto* group = std::get_if<Unordered>(&statement.node);
      if (group)
        hoist(*group, result, insideInterleaving);
      bool interleaves =
          insideInterleaving || (group && group->interleaved && group->children.size() > 1);
      for (Block* inner : blocksOf(statement))
        prune(*inner, interleaves);
      if (!group || group->children.size() > 1)
        result.push_back(std::move(statement));
      else if (!group->children.empty())
        llvm::move(group->children[0], std::back_inserter(result));
    }
    block = std::move(result);
  }

private:
  void hoist(Unordered& group, Block& before, bool insideInterleaving) {
    std::vector<Footprint> footprints;
    footprints.reserve(group.children.size());
    for (const Block& child : group.children)
      footprints.push_back(footprintOf(child));
    std::vector<Block> staying;
    for (auto [child, footprint] : llvm::zip(group.children, footprints)) {
      const Footprint& own = footprint;
      // A child of an outer group may come between two that ignore each other.
      bool matters = (insideInterleaving && own.touchesShared()) ||
                     llvm::any_of(footprints, [&](const Footprint& other) {
                       return &other != &own && (own.disturbs(other) || other.disturbs(own));
                     });
      if (matters) {
        staying.push_back(std::move(child));
      } else {
        prune(child, insideInterleaving);
        llvm::move(child, std::back_inserter(before));
      }
    }
    group.children = std::move(staying);
  }

  Footprint footprintOf(const Block& child) const {
    Footprint footprint;
    Slots own;
    auto access = [&](const Operand& address, Slots& slots, bool& shared) {
      bool isSlot = address.kind == Operand::Kind::Slot;
      if (isSlot && !escaped.contains(address.id))
        slots.insert(address.id);
      else if (!isSlot || !own.contains(address.id))
        shared = true;
    };
    forEachStatement(child, [&](const Statement& statement) {
      std::visit(Overloaded{[&](const Compute& node) {
                              // A division may trap, so it must be tried before a call that never
                              // returns.
                              footprint.readsShared |= (node.operation == Operation::Divide ||
                                                        node.operation == Operation::Remainder) &&
                                                       node.right.kind != Operand::Kind::Constant;
                            },
                            [&](const Load& node) {
                              access(node.address, footprint.reads, footprint.readsShared);
                            },
                            [&](const Store& node) {
                              access(node.address, footprint.writes, footprint.acts);
                            },
                            [&](const Perform& node) {
                              (node.primitive == Primitive::CheckObject ? footprint.readsShared
                                                                        : footprint.acts) = true;
                            },
                            [&](const Live& node) { own.insert(indexOf(node.slot)); },
                            [](const If&) {}, [](const Unordered&) {},
                            [&](const auto&) { footprint.acts = true; }},
                 statement.node);
    });
    return footprint;
  }

  Slots escaped;
};

} // namespace

void pruneOrder(Function& function) { Pruner(function).prune(function.body, false); }

} // namespace unwindle::core
