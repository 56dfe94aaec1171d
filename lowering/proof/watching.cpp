// The prover's side of oracle/core/shared_memory.h. A proof keeps the watched cells in its state,
// and compares them all at each event. A run with no variables shows them as a native run does.

#include "lowering/proof/runner.h"

#include <bit>

namespace unwindle::proof {

void Runner::name(Block block, core::KnownObject known) {
  if (!pathContext.isConcrete() || !interface.program.showsMemory ||
      lists.named.size() == core::namedLimit)
    return;
  identities[block] = known.word();
  lists.named.emplace_back(known, core::HeapCall{});
}

void Runner::watch(Value object, core::ShapeId shape, bool isWritable, uint32_t size) {
  if (!interface.program.showsMemory)
    return;
  Place start =
      terms[object.bits].op == Op::Address ? Place::of(terms[object.bits].value) : Place{};
  bool isKept = !pathContext.isConcrete() && which == Side::Left && start.block != Block::None &&
                isLive(start.block) && spaceOf(start.block) != Space::Function && start.offset >= 0;
  for (const core::Cell& cell : interface.program.shapes[shape].cells) {
    if (!isShown(cell.fill, true) || cell.offset >= size)
      continue;
    if (pathContext.isConcrete() && lists.watched.size() < core::watchedLimit)
      lists.watched.emplace_back(start + cell.offset, &cell);
    if (!isKept || passesEnd(start + cell.offset, core::sizeOf(cell.type)))
      continue;
    WatchedCell watched{isWritable && cell.fill == core::Fill::Decided && !cell.isConstant,
                        indexOf(cell.type), static_cast<uint32_t>(start.offset + cell.offset)};
    pathContext.state->pairs.set({Kind::Watched, start.block, std::bit_cast<uint32_t>(watched)},
                                 number(64, cell.mask));
  }
}

// What start-up has shown a stub is forgotten, and the globals come before the arguments.
void Runner::watchGlobals() {
  if (!interface.program.showsMemory)
    return;
  auto isSupplied = [&](Block block) {
    for (const Cell& cell : side->cells.between({Kind::Argument, 0}, {Kind::Argument, 1}))
      if (terms[cell.value.bits].op == Op::Address &&
          Place::of(terms[cell.value.bits].value).block == block)
        return true;
    return false;
  };
  auto arguments = std::exchange(lists.watched, {});
  arguments.resize(lists.fixedWatches);
  if (which == Side::Left)
    std::erase_if(pathContext.state->pairs.all, [&](const Cell& cell) {
      return cell.key.kind() == Kind::Watched && !isSupplied(Block{cell.key.owner()});
    });
  for (core::GlobalId id : interface.code.surroundings.at(entry.function).globals) {
    const core::Global& global = interface.program.globals[id];
    watch(pointerTo({blockIn(Space::Global, indexOf(id))}), *global.shape, !global.isConstant);
  }
  llvm::append_range(lists.watched, arguments);
  lists.watched.resize(std::min<size_t>(lists.watched.size(), core::watchedLimit));
  lists.fixedWatches = lists.watched.size();
}

void Runner::conceal(Place start, uint64_t size) {
  if (which == Side::Left && spaceOf(start.block) != Space::Environment)
    pathContext.state->pairs.erase(
        {Kind::Watched, start.block, static_cast<uint64_t>(start.offset) << 8},
        {Kind::Watched, start.block, std::min<uint64_t>((start.offset + size) << 8, none)});
}

void Runner::showWindow(core::Window window) {
  for (uint32_t position = 0; position < window.size(); ++position) {
    auto [place, cell] = lists.watched[window[position]];
    bool isReadable = place.block != Block::None && spaceOf(place.block) != Space::Function &&
                      place.offset >= 0 && isLive(place.block);
    halt->memory.push_back(isReadable ? cellWord(place, cell->type) : Word{});
  }
}

void Runner::showMemoryAtCall(const core::Stub& stub, uint32_t earlier) {
  if (!interface.program.showsMemory)
    return;
  if (stub.variant != 0)
    halt->memory.push_back({Word::Kind::Number, number(64, stub.variant)});
  core::Window window;
  if (pathContext.isConcrete() && side->phase != Phase::Starting && !stub.isOfHeap())
    window = core::Window::ofCall(lists.fixedWatches, earlier, lists.watched.size());
  showWindow(lists.window = window);
}

void Runner::showMemoryAtEnd() {
  if (side->phase == Phase::Starting)
    return;
  showWindow(core::Window::ofAll(lists.watched.size()));
  for (auto [known, freedBy] : lists.named)
    for (uint64_t word : {uint64_t{indexOf(freedBy.family)}, freedBy.size, freedBy.alignment})
      halt->memory.push_back({Word::Kind::Number, number(64, word)});
}

void Runner::writeWindow(const core::Decision& decision) {
  for (uint32_t position = 0; position < lists.window.writableSize(); ++position)
    if (auto [place, cell] = lists.watched[lists.window[position]];
        (decision.writes >> position & 1) != 0 && place.block != Block::None)
      overwrite(place,
                number(8 * core::sizeOf(cell->type),
                       core::toBits(cell->type, core::writtenValue(decision, position, cell->type,
                                                                   cell->mask))));
  lists.window = {};
}

} // namespace unwindle::proof
