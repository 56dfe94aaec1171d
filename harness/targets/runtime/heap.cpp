// The heap, which counts what a path leaves behind and checks how each block is freed. A block is
// poisoned and kept until its path is over, so that a later read or free shows and does no harm.

#include "harness/targets/runtime/state.h"

#include <cstring>

namespace unwindle::runtime {

using core::HeapCall;
using core::HeapFamily;
using core::LeakReport;

namespace {

constexpr int poison = 0xa5;
constexpr size_t keptBytesLimit = size_t{1} << 28;

uint32_t& bucketOf(const void* block) {
  return state->buckets[(reinterpret_cast<uintptr_t>(block) >> 4) % State::bucketCount];
}

Allocation* find(const void* block) {
  for (uint32_t at = state ? bucketOf(block) : 0; at != 0; at = state->allocations[at - 1].older)
    if (state->allocations[at - 1].block == block)
      return &state->allocations[at - 1];
  return nullptr;
}

/// With a byte to spare, so that the end of one block is never the start of another.
void* obtain(size_t size, size_t alignment) {
  void* block = size == SIZE_MAX ? nullptr : obtainBlock(size + 1, alignment < 16 ? 16 : alignment);
  // The machine grants such a size. It is our heap that is full, since it keeps what was freed.
  if (!block && size <= core::heapLimit)
    endPath(core::Ending::Timeout);
  return block;
}

void track(void* block, HeapCall call, uint32_t name) {
  if (!state || state->allocationCount == State::allocationLimit)
    return;
  state->allocations[state->allocationCount++] = {block, call, bucketOf(block), name, false};
  bucketOf(block) = state->allocationCount;
  leakReport(LeakReport::Allocations) += isCounted(call.family, state->plan->showsMemory) ? 1 : 0;
}

/// Whether the path makes this allocation fail. A failing `operator new` does not return.
bool fails(HeapFamily family) {
  if (!state || !state->hasEntered || state->plan->allocator == plan::absent ||
      !ask(core::CalleeId{state->plan->allocator}).isNull() ||
      (family != HeapFamily::Malloc && state->plan->allocationFailure == plan::absent))
    return false;
  beginRecord(core::EventKind::FailedAllocation);
  if (family != HeapFamily::Malloc)
    raise({.thrown = state->plan->allocationFailure, .fixed = true});
  return true;
}

bool fits(HeapCall made, HeapCall freed) {
  return made.family == freed.family && made.alignment == freed.alignment &&
         (freed.size == 0 || freed.size == made.size);
}

} // namespace

void resetHeap() {
  for (const Allocation& allocation : Rows{state->allocations, state->allocationCount}) {
    bucketOf(allocation.block) = 0;
    if (!allocation.isReleased)
      freeBlock(allocation.block);
  }
  state->allocationCount = state->freedBytes = state->wrongFrees = 0;
}

bool isAllocated(const void* block) {
  const Allocation* allocation = find(block);
  return allocation && !allocation->isFreed && isCounted(allocation->madeBy.family, false);
}

unsigned char* supplyBlock(size_t size, size_t alignment, const core::KnownObject* known) {
  void* block = obtain(size, alignment);
  if (!block)
    endPath(core::Ending::Timeout);
  track(block, {.size = size}, known ? name(block, size + 1, *known) : 0);
  return static_cast<unsigned char*>(std::memset(block, 0, size));
}

void* allocate(HeapCall call) {
  void* block = fails(call.family) ? nullptr : obtain(call.size, call.alignment);
  if (block)
    track(block, call, 0);
  else if (call.family != HeapFamily::Malloc)
    throwBadAlloc();
  return block;
}

void* allocateZeroed(size_t count, size_t size) {
  void* block =
      __builtin_mul_overflow(count, size, &size) ? nullptr : allocate({HeapFamily::Malloc, size});
  return block ? std::memset(block, 0, size) : nullptr;
}

void deallocate(void* block, HeapCall call) {
  Allocation* allocation = find(block);
  if (!allocation || allocation->isReleased) {
    // What an undefined global points to is no block of ours.
    for (uint32_t index = 0; state && index < state->namedCount; ++index)
      if (state->named[index].start == reinterpret_cast<uintptr_t>(block))
        state->named[index].freedBy = call;
    if (!state || (!isInImage(block) && state->watchedCount == 0))
      freeBlock(block);
    return;
  }
  if (allocation->isFreed)
    return raiseAlarm(LeakReport::BadFrees);
  HeapCall made = allocation->madeBy;
  allocation->isFreed = true;
  leakReport(LeakReport::Allocations) -= isCounted(made.family, state->plan->showsMemory) ? 1 : 0;
  state->wrongFrees += made.family == HeapFamily::None || fits(made, call) ? 0 : 1;
  if (allocation->name != 0)
    state->named[allocation->name - 1].freedBy = call;
  state->freedBytes += made.size;
  // Only a block that no event can show goes back.
  allocation->isReleased =
      state->freedBytes > keptBytesLimit && state->watchedCount + state->namedCount == 0;
  if (allocation->isReleased)
    freeBlock(block);
  else
    std::memset(block, poison, made.size);
}

} // namespace unwindle::runtime
