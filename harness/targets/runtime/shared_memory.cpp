// The native side of oracle/core/shared_memory.h.

#include "harness/targets/runtime/state.h"

#include <cstring>

namespace unwindle::runtime {

namespace {

unsigned char* addressOf(const plan::Global& global) {
  return static_cast<unsigned char*>(unwindleAddresses[global.address]);
}

/// A stub may be given null, and a wrong program may give it anything.
bool mayBeMapped(const void* address) {
  uint64_t number = reinterpret_cast<uintptr_t>(address);
  return sizeof address == 4 || (number >> 16 != 0 && number >> 47 == 0);
}

void showWindow(core::Window window) {
  for (uint32_t position = 0; position < window.size(); ++position)
    if (const Watch& each = state->watched[window[position]]; mayBeMapped(each.address))
      showCell(each.address, each.cell->type);
    else
      addWord(0);
}

} // namespace

void nameGlobals() {
  state->namedCount = state->watchedCount = 0;
  for (const plan::Global& global : rows(currentEntry().globals))
    name(addressOf(global), shapeAt(global.shape).size, {global.id, 0});
}

uint32_t name(const void* start, size_t extent, core::KnownObject known) {
  if (!state->plan->showsMemory || state->namedCount == core::namedLimit)
    return 0;
  state->named[state->namedCount] = {reinterpret_cast<uintptr_t>(start), extent, known.word(), {}};
  return ++state->namedCount;
}

void watch(unsigned char* object, uint32_t shape, uint32_t size) {
  for (const plan::Cell& cell : rows(shapeAt(shape).cells))
    if (state->plan->showsMemory && isShown(cell.fill, true) && cell.offset < size &&
        state->watchedCount < core::watchedLimit)
      state->watched[state->watchedCount++] = {object ? object + cell.offset : nullptr, &cell};
}

void watchGlobals() {
  state->hasEntered = true;
  state->watchedCount = 0;
  for (const plan::Global& global : rows(currentEntry().globals))
    watch(addressOf(global), global.shape);
  state->fixedWatches = state->watchedCount;
}

void showAddress(uint64_t address) {
  for (const NamedObject& object : Rows{state->named, state->namedCount})
    if (address - object.start < object.extent)
      return addWord(object.word + (address - object.start));
  addWord(address);
}

void showCell(const unsigned char* address, core::Type type) {
  uint64_t bits = 0;
  std::memcpy(&bits, address, sizeInMemory(type));
  type == core::Type::Ptr ? showAddress(bits) : addWord(core::fromBits(type, bits));
}

core::Window showMemoryAtCall(const plan::Stub& stub, uint32_t earlier) {
  core::Window window;
  if (state->hasEntered && !stub.isOfHeap)
    window = core::Window::ofCall(state->fixedWatches, earlier, state->watchedCount);
  if (!state->plan->showsMemory || (stub.variant == 0 && window.size() == 0))
    return {};
  beginRecord(core::EventKind::Memory);
  if (stub.variant != 0)
    addWord(stub.variant);
  showWindow(window);
  return window;
}

void showMemoryAtEnd() {
  if (!state->hasEntered || state->watchedCount + state->namedCount == 0)
    return;
  beginRecord(core::EventKind::Memory);
  showWindow(core::Window::ofAll(state->watchedCount));
  for (const NamedObject& object : Rows{state->named, state->namedCount}) {
    addWord(static_cast<uint64_t>(object.freedBy.family));
    addWord(object.freedBy.size);
    addWord(object.freedBy.alignment);
  }
}

void overwrite(core::Window window, const core::Decision& decision) {
  for (uint32_t position = 0; decision.writes != 0 && position < window.writableSize();
       ++position) {
    auto [address, cell] = state->watched[window[position]];
    uint64_t bits =
        core::toBits(cell->type, core::writtenValue(decision, position, cell->type, cell->mask));
    if ((decision.writes >> position & 1) != 0 && mayBeMapped(address))
      std::memcpy(address, &bits, sizeInMemory(cell->type));
  }
}

} // namespace unwindle::runtime
