// The life of blocks.

#include "lowering/proof/runner.h"

namespace unwindle::proof {

using core::Origin;

bool Runner::isCounted(const Allocation& allocation) const {
  return core::isCounted(familyOf(static_cast<Origin>(allocation.origin)),
                         interface.program.showsMemory);
}

Allocation* Runner::allocationOf(Block block) {
  auto found = std::ranges::find(side->heap, block, &Allocation::block);
  return found == side->heap.end() ? nullptr : &*found;
}

void Runner::count(Kept counter, int change) {
  side->cells.set({Kind::Kept, counter},
                  {terms.binary(Op::Add, kept(counter).bits, terms.constant(32, change))});
}

Block Runner::allocate(Term size, Origin origin, Block name) {
  for (uint32_t number = 0; name == Block::None; ++number)
    if (!allocationOf(blockIn(Space::Heap, number)))
      name = blockIn(Space::Heap, number);
  Allocation made{name, indexOf(origin)};
  side->heap.insert(std::ranges::lower_bound(side->heap, name, {}, &Allocation::block), made);
  side->cells.set({Kind::Size, name}, {size});
  if (isCounted(made))
    count(Kept::Allocations, 1);
  return name;
}

void Runner::repoint(llvm::function_ref<Block(Block)> renamed,
                     llvm::MutableArrayRef<Value> carried) {
  auto update = [&](Value& value) {
    if (!terms[value.bits].hasAddress)
      return;
    value.bits = terms.rewrite(value.bits, [&](Term part) {
      if (terms[part].op != Op::Address)
        return Term::None;
      Place place = Place::of(terms[part].value);
      Block block = renamed(place.block);
      return block == place.block ? part : pointerTo({block, place.offset}).bits;
    });
  };
  for (Cell& cell : side->cells.all)
    update(cell.value);
  for (Value& value : carried)
    update(value);
  for (auto [block, identity] : std::exchange(identities, decltype(identities)()))
    if (spaceOf(renamed(block)) != Space::Dangling)
      identities[renamed(block)] = identity;
  for (auto& [place, cell] : lists.watched)
    place.block = renamed(place.block);
  if (which == Side::Right)
    for (Cell& cell : pathContext.state->pairs.all)
      update(cell.value);
}

void Runner::retire(Block block) {
  side->cells.eraseAll(Kind::Memory, block);
  if (spaceOf(block) != Space::Stack) {
    side->cells.eraseAll(Kind::Size, block);
    std::erase_if(side->heap, [&](const Allocation& other) { return other.block == block; });
  }
  if (which == Side::Left)
    for (Kind kind : pairKinds)
      pathContext.state->pairs.eraseAll(kind, block);
  repoint([&](Block other) { return other == block ? blockIn(Space::Dangling, 0) : other; });
}

void Runner::moveToHeap(Block block) {
  Block moved = allocate(sizeOf(block), Origin::Exception);
  copyBytes(pointerTo({moved}), pointerTo({block}), slotSize(block));
  auto renamed = [&](Block other) { return other == block ? moved : other; };
  repoint(renamed);
  auto rename = [&](Block& other) { other = renamed(other); };
  for (Exception& exception : side->exceptions)
    rename(exception.object);
  for (Exit& exit : side->exits)
    rename(exit.exception);
  for (Search& search : side->searches)
    rename(search.exception);
  llvm::for_each(side->inFlight, rename);
  llvm::for_each(side->caught, rename);
  if (const Value* bound = pathContext.state->pairs.find({Kind::Binding, block});
      bound && which == Side::Left)
    pathContext.state->pairs.set({Kind::Binding, moved}, Value(*bound));
}

llvm::SmallVector<Block, 16> Runner::referencedBlocks() {
  llvm::SmallVector<Block, 16> blocks;
  for (const Cell& cell : side->cells.all)
    if (terms[cell.value.bits].hasAddress)
      terms.rewrite(cell.value.bits, [&](Term part) {
        if (terms[part].op == Op::Address)
          blocks.push_back(Place::of(terms[part].value).block);
        return Term::None;
      });
  for (const Exception& exception : side->exceptions)
    blocks.push_back(exception.object);
  for (const ExitHandler& handler : side->exitHandlers)
    blocks.push_back(handler.argument);
  for (const Frame& each : side->frames)
    blocks.push_back(each.frees);
  for (const Search& search : side->searches)
    blocks.push_back(search.record);
  // The environment keeps what it has been shown.
  if (interface.isBetweenModules())
    for (const Cell& cell :
         pathContext.state->pairs.between({Kind::Binding, 0}, {Kind::Occupant, 0}))
      if (Block block = which == Side::Left ? Block{cell.key.owner()}
                                            : Place::of(terms[cell.value.bits].value).block;
          spaceOf(block) != Space::Environment)
        blocks.push_back(block);
  return blocks;
}

// Storage that has leaked stays in the counts. Without this, a loop that leaks would never come
// back to a state that has been seen.
void Runner::collectGarbage() {
  if (side->heap.size() == side->exceptions.size() && side->heap.size() <= 1)
    return;
  llvm::SmallVector<Block, 16> referenced = referencedBlocks();
  for (size_t index = side->heap.size(); index-- != 0;)
    if (Allocation allocation = side->heap[index];
        allocation.origin != indexOf(Origin::Exception) &&
        allocation.origin != indexOf(Origin::Environment) && allocation.depth == none &&
        !llvm::is_contained(referenced, allocation.block))
      retire(allocation.block);
}

} // namespace unwindle::proof
