// Allocations, which may fail, and deallocations.

#include "lowering/proof/runner.h"

namespace unwindle::proof {

using core::Origin;

// An allocation may be left out, so one fails only if the right side makes it. In a proof that is
// at most one between two events. A case may then have any of its own fail.
bool Runner::failsNow(bool mayFail) {
  const std::optional<core::CalleeId>& allocator = interface.program.allocator;
  if (!interface.isBetweenModules() && (!allocator || side->phase == Phase::Starting))
    return false;
  uint32_t nth = ++allocations;
  if (allocator && pathContext.isConcrete())
    return PathContext::Decision(pathContext, *allocator).isNull() && mayFail;
  std::optional<uint32_t>& failed = pathContext.failedAllocation;
  if (which == Side::Right && allocator) {
    if (PathContext::Decision decision(pathContext, *allocator);
        mayFail && !failed && decision.isNull())
      failed = nth;
  } else if (which == Side::Right) {
    if (!failed && pathContext.chooseLatitude(which, 2, 0) == 1)
      failed = nth;
  } else if (allocator && failed) {
    return mayFail && failedAllocations == 0 &&
           pathContext.chooseLatitude(which, 2, nth >= *failed ? 1 : 0) == 1;
  }
  return failed == nth;
}

std::optional<Value> Runner::allocateOrFail(Term size, Origin origin, uint64_t alignment,
                                            bool mayThrow) {
  std::optional<core::TypeId> type = interface.allocationFailure();
  if (familyOf(origin) == core::HeapFamily::None || !failsNow(origin == Origin::Malloc || type)) {
    Block block = allocate(size, origin);
    allocationOf(block)->alignment = alignment;
    return pointerTo({block});
  }
  ++failedAllocations;
  if (origin == Origin::Malloc || !mayThrow)
    return number(64, 0);
  const core::Shape& shape = interface.program.shapes[interface.program.types[*type].shape];
  Place object{allocate(terms.constant(64, shape.size), Origin::Exception)};
  for (const core::Cell& cell : shape.cells)
    write(object + cell.offset,
          {fillingOf(terms, cell, [&] { return terms.constant(widthOf(cell.type), 0); })});
  addException(pointerTo(object), *type, number(64, 0));
  raise(object.block);
  return std::nullopt;
}

void Runner::deallocate(Value pointer, Origin origin, Term size, uint64_t alignment) {
  Place place = placeOf(pointer);
  if (place.block == Block::None)
    return;
  Term whole = sizeOf(place.block);
  if (spaceOf(place.block) == Space::Global && which == Side::Left)
    machine::unsupported("deleting a variable");
  const Allocation* allocation = allocationOf(place.block);
  // What the environment supplies comes from the heap, so that a case may delete it.
  bool isSupplied = allocation && allocation->origin == indexOf(Origin::Environment) &&
                    origin != Origin::Exception;
  if (!allocation || place.offset != 0 || (allocation->origin != indexOf(origin) && !isSupplied))
    machine::undefined("freeing storage that was not allocated in the matching way");
  size = size == Term::None ? terms.constant(64, 0) : size;
  if (isSupplied && (interface.program.showsMemory || interface.isBetweenModules())) {
    deallocations.push_back({place.block, familyOf(origin), size, alignment});
    for (auto& [known, freedBy] : lists.named)
      if (known.word() == identities.lookup(place.block))
        freedBy = {familyOf(origin), terms[size].sample, alignment};
  } else if (isCounted(*allocation)) {
    count(Kept::Allocations, -1);
    count(Kept::ShownAllocations, allocation->use == Allocation::Use::Shown ? -1 : 0);
    if ((interface.program.showsMemory || interface.isBetweenModules()) &&
        (alignment != allocation->alignment ||
         !pathContext.decide(terms.either(terms.equal(size, 0), terms.equal(size, whole)))))
      side->wrongFrees = 1;
  }
  retire(place.block);
}

} // namespace unwindle::proof
