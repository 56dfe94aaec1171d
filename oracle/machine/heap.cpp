// Allocations, which a path may make fail, and deallocations.

#include "oracle/machine/machine.h"

namespace unwindle::machine {

using namespace core;

// [expr.new] lets any allocation be left out. So the nth that a run makes is the machine's nth, or
// a later one, or there is none.
std::optional<Value> Machine::allocate(uint64_t size, Origin origin, uint64_t alignment) {
  static const Parameter storage{.kind = ParameterKind::Storage, .nullable = true};
  HeapFamily family = familyOf(origin);
  bool mayFail = family == HeapFamily::Malloc || program().allocationFailure;
  if (family != HeapFamily::None && program().allocator && hasEntered && !failsNext &&
      size < Pointer::offsetLimit) {
    Decision decision = ask({.callee = *program().allocator,
                             .supplies = mayFail ? &storage : nullptr,
                             .kind = Question::Kind::Allocation});
    failuresDue += decision.isNull() ? 1 : 0;
    if (failuresDue != 0 && mayFail) {
      offer(Choice::Kind::Allocation, ~callSite(), 2);
      return std::nullopt;
    }
  }
  if (std::exchange(failsNext, std::nullopt).value_or(false)) {
    --failuresDue;
    emit({EventKind::FailedAllocation});
    if (family == HeapFamily::Malloc)
      return 0;
    if (status == Status::Running)
      throwFromStub({.thrown = indexOf(*program().allocationFailure), .fixed = true});
    return std::nullopt;
  }
  ++allocationsMade;
  Pointer block = memory.allocate(size, origin);
  memory.heapBlockOf(block).requestedAlignment = alignment;
  return block.bits;
}

void Machine::free(Pointer block, Origin origin, uint64_t size, uint64_t alignment) {
  if (block.isNull())
    return;
  const Memory::Block& freed = memory.blockOf(block);
  Origin actual = freed.origin;
  // What the environment supplies comes from the heap, so that a case may delete it.
  bool fits = actual == origin || (actual == Origin::Environment && origin != Origin::Exception) ||
              ((actual == Origin::EnvironmentStatic || actual == Origin::CoroutineState) &&
               origin == Origin::New);
  if (!fits || block.offset() != 0 || block.space() != Space::Heap)
    undefined("freeing storage that was not allocated in the matching way");
  if (freed.name != 0)
    named[freed.name - 1].freedBy = {familyOf(origin), size, alignment};
  else
    hasLooseFree |= (size != 0 && size != freed.size) || alignment != freed.requestedAlignment;
  memory.release(block);
}

// [expr.new] lets an allocation be left out, but not once its address has been given away.
Word Machine::allocationsLeft() const {
  // A whole program has the library's own allocations among its own.
  if (allocationsMade > countedAllocations ||
      (entry->isMain && (!program().showsMemory || hasCalledLibrary)))
    return {Word::Kind::Anything};
  uint64_t most = 0;
  uint64_t least = 0;
  for (const Memory::Block& block : memory.heapBlocks())
    if (block.live && isCounted(familyOf(block.origin), program().showsMemory)) {
      ++most;
      // The state of a coroutine may lie in the frame of its caller, whoever has seen it.
      least += block.shownToEnvironment && block.origin != Origin::CoroutineState ? 1 : 0;
    }
  return {Word::Kind::Between, most << 32 | least};
}

} // namespace unwindle::machine
