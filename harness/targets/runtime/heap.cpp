// The global operator new and delete, which count what a path leaves behind.

#include "harness/targets/runtime/state.h"

namespace unwindle::runtime {

using core::LeakReport;

void resetHeap() {
  for (const Allocation& allocation : Rows{state->allocations, state->allocationCount})
    freeBlock(allocation.block);
  state->allocationCount = 0;
}

bool isAllocated(const void* block) {
  for (size_t index = state->allocationCount; index-- != 0;)
    if (state->allocations[index].block == block)
      return !state->allocations[index].isFreed;
  return false;
}

void* unwindleNewAligned(size_t size, size_t alignment) {
  void* block = obtainBlock(size == 0 ? 1 : size, alignment < 16 ? 16 : alignment);
  // The machine grants such a size. It is our heap that is full, since it keeps what was freed.
  if (!block && size <= core::heapLimit)
    endPath(core::Ending::Timeout);
  if (!block)
    throwBadAlloc();
  if (state && state->tracksHeap && state->allocationCount < State::allocationLimit) {
    state->allocations[state->allocationCount++] = {block, false};
    ++leakReport(LeakReport::Allocations);
  }
  return block;
}

void* unwindleNew(size_t size) { return unwindleNewAligned(size, 16); }

// A block is kept until its path is over, so that freeing it twice can be seen and does no harm.
void unwindleDelete(void* block) {
  for (size_t index = state ? state->allocationCount : 0; index-- != 0;) {
    Allocation& allocation = state->allocations[index];
    if (allocation.block != block)
      continue;
    if (allocation.isFreed)
      return raiseAlarm(LeakReport::BadFrees);
    allocation.isFreed = true;
    --leakReport(LeakReport::Allocations);
    return;
  }
  if (!state || !isInImage(block))
    freeBlock(block);
}

} // namespace unwindle::runtime
