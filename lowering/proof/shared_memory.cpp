// One side's part in the memory that the environment can reach too.

#include "lowering/proof/runner.h"

#include <llvm/Support/SaveAndRestore.h>

namespace unwindle::proof {

std::optional<std::vector<Cell>> Runner::contentsOf(Block block) {
  attach();
  bool isOnHeap = spaceOf(block) == Space::Heap || spaceOf(block) == Space::Environment;
  if (!isLive(block) || (isOnHeap && !allocationOf(block)))
    return std::nullopt;
  std::span<const Cell> pieces =
      cellsHolding(block).between({Kind::Memory, block}, {Kind::Memory, indexOf(block) + 1});
  return std::vector(pieces.begin(), pieces.end());
}

Runner::Storage Runner::storageOf(Block block) {
  attach();
  const Allocation* allocation = allocationOf(block);
  return {sizeOf(block), allocation ? familyOf(static_cast<core::Origin>(allocation->origin))
                                    : core::HeapFamily::None};
}

Value Runner::contentsAt(Place place, unsigned size) {
  attach();
  return place.offset < 0 ? Value{terms.undef(8 * size)} : read(place, size);
}

uint64_t Runner::writableSizeOf(Block block) {
  attach();
  if (spaceOf(block) == Space::Function || !isLive(block))
    return 0;
  if (spaceOf(block) == Space::Global)
    return (foreignNameOf(block) && !interface.isNamed(block)) || describeGlobal(block).isReadOnly
               ? 0
               : describeGlobal(block).size;
  const Allocation* allocation = allocationOf(block);
  if (spaceOf(block) == Space::Stack ||
      (allocation && allocation->origin != indexOf(core::Origin::Environment)))
    return pathContext.settle(sizeOf(block), "the size of what the environment is shown");
  return allocation && allocation->use == Allocation::Use::Shown ? allocation->madeUp : 0;
}

void Runner::overwrite(Place place, Value value) {
  attach();
  if (place.offset >= 0 && isLive(place.block))
    write(place, value);
}

void Runner::repeatArgument(uint32_t index, uint32_t earlier) {
  side->cells.set({Kind::Argument, 0, index + 1},
                  Value(*side->cells.find({Kind::Argument, 0, earlier + 1})));
}

bool Runner::standsApart(Block block) {
  attach();
  const Allocation* allocation = allocationOf(block);
  return spaceOf(block) == Space::Stack ||
         (allocation && allocation->use == Allocation::Use::Shown);
}

bool Runner::hasEscaped(Block block) {
  if (spaceOf(block) == Space::Environment)
    return allocationOf(block) && allocationOf(block)->use == Allocation::Use::Shown;
  return interface.isNamed(block) ||
         llvm::any_of(pathContext.state->pairs.between({Kind::Binding, 0}, {Kind::Occupant, 0}),
                      [&](const Cell& cell) {
                        return block == (which == Side::Left
                                             ? Block{cell.key.owner()}
                                             : Place::of(terms[cell.value.bits].value).block);
                      });
}

bool Runner::mayAlias(Block first, Block second) {
  return (spaceOf(first) == Space::Environment || spaceOf(second) == Space::Environment) &&
         hasEscaped(first) && hasEscaped(second);
}

void Runner::noteAccess(Block block, Access::Kind kind) {
  if (!interface.isBetweenModules() || !hasEscaped(block))
    return;
  if (!accesses.empty() && accesses.back().block == block)
    accesses.back().kind = std::max(accesses.back().kind, kind);
  else
    accesses.push_back({block, kind});
}

// The two sides' copies are compared at each event, so they go only when neither can be changed.
void Runner::collectSharedGarbage() {
  auto isSupplied = [](const Allocation& each) {
    return each.origin == indexOf(core::Origin::Environment);
  };
  if (llvm::none_of(side->heap, isSupplied))
    return;
  llvm::SmallVector<Block, 16> referenced = referencedBlocks();
  State& state = *pathContext.state;
  llvm::SaveAndRestore outer(side, &state.left);
  referenced.append(referencedBlocks());
  for (Allocation allocation : std::vector(state.right.heap))
    if (isSupplied(allocation) && allocation.use != Allocation::Use::Returned &&
        !llvm::is_contained(referenced, allocation.block)) {
      for (SideState* each : {&state.left, &state.right}) {
        side = each;
        retire(allocation.block);
      }
      for (Kind kind : pairKinds)
        state.pairs.eraseAll(kind, allocation.block);
    }
}

} // namespace unwindle::proof
