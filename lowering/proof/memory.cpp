// Reading and writing memory. It holds pieces of one to eight bytes that do not overlap.

#include "lowering/proof/runner.h"
#include "oracle/core/validate.h"

#include <fmt/format.h>

namespace unwindle::proof {

using machine::undefined;
using machine::unsupported;

namespace {

constexpr uint64_t accessLimit = 1 << 16;
constexpr int64_t pieceLimit = 8;

/// Calls `visit` with the offset and value of each part of a piece that lies in the range.
void forEachPiece(Terms& terms, const Cells& cells, Place place, int64_t size,
                  llvm::function_ref<void(int64_t, Value)> visit) {
  int64_t end = place.offset + size;
  for (const Cell& cell :
       cells.between({Kind::Memory, place.block,
                      static_cast<uint64_t>(std::max<int64_t>(place.offset - pieceLimit + 1, 0))},
                     {Kind::Memory, place.block, static_cast<uint64_t>(end)})) {
    int64_t start = cell.key.index();
    int64_t from = std::max(start, place.offset);
    int64_t to = std::min(start + (terms.widthOf(cell.value.bits) / 8), end);
    if (from < to)
      visit(from, {terms.extract(cell.value.bits, 8 * (from - start), 8 * (to - from)),
                   cell.value.poison});
  }
}

Key keyOf(Place place) { return {Kind::Memory, place.block, static_cast<uint64_t>(place.offset)}; }

} // namespace

Place Runner::placeOf(Value pointer) {
  Term bits = defined(pointer, "an address that is");
  if (terms[bits].op == Op::Add)
    bits = withSettledIndex(bits);
  if (terms[bits].op == Op::Address)
    return Place::of(terms[bits].value);
  if (terms[bits].hasAddress || !pathContext.decide(terms.equal(bits, 0)))
    unsupported(hasUndef() ? "a pointer that is made from a number"
                           : "following a pointer in an object that the environment made");
  return {};
}

bool Runner::isLive(Block block) {
  if (spaceOf(block) != Space::Stack)
    return spaceOf(block) != Space::Dangling;
  return slotSize(block) != 0;
}

Term Runner::sizeOf(Block block) {
  if (block == Block::None)
    undefined("use of a null pointer");
  switch (spaceOf(block)) {
  case Space::Dangling: break;
  case Space::Function: undefined("use of a function as an object");
  case Space::Global: return terms.constant(64, describeGlobal(block).size);
  case Space::Heap:
  case Space::Environment: return side->cells.find({Kind::Size, block})->bits;
  case Space::Stack:
    if (uint64_t size = slotSize(block); size != 0)
      return terms.constant(64, size);
  }
  undefined("use of an object whose storage has ended");
}

bool Runner::hasUnknownBounds(Block block) {
  return interface.isOfIr() && side->cells.find({Kind::Size, block, 1});
}

bool Runner::passesEnd(Place place, uint64_t size) {
  return pathContext.decide(
      terms.binary(Op::UnsignedLess, sizeOf(place.block), terms.constant(64, place.offset + size)));
}

void Runner::requireInside(Place place, uint64_t size) {
  sizeOf(place.block); // Storage that has ended is the first fault.
  if (hasUnknownBounds(place.block) && place.offset < 0)
    unsupported("memory before what a pointer from outside points to");
  if (place.offset >= 0 && size <= core::maxObjectSize && !passesEnd(place, size))
    return;
  if (hasUnknownBounds(place.block) && pathContext.isConcrete())
    unsupported("memory far behind a pointer from outside");
  stepOutside(place.block, "access outside an object");
}

void Runner::requireRoom(Place place, uint64_t size) {
  if (passesEnd(place, size) ||
      (spaceOf(place.block) == Space::Global && describeGlobal(place.block).isReadOnly))
    machine::beyondEnvironment();
}

void Runner::stepOutside(Block block, const char* how) {
  if (!hasUndef() && spaceOf(block) == Space::Environment &&
      allocationOf(block)->origin == indexOf(core::Origin::Environment))
    machine::beyondEnvironment();
  undefined(how);
}

Place Runner::locate(Value pointer, uint64_t size, bool writes) {
  Place place = placeOf(pointer);
  requireInside(place, size);
  if (const Allocation* allocation =
          hasUnknownBounds(place.block) ? allocationOf(place.block) : nullptr;
      allocation && place.offset + size > allocation->madeUp)
    unsupported("memory far behind a pointer from outside");
  if (size > accessLimit)
    unsupported(fmt::format("an access of more than {} bytes", accessLimit));
  if (writes && std::ranges::count(side->searches, place.block, &Search::record) != 0)
    unsupported("a write to the record of an exception");
  if (spaceOf(place.block) == Space::Global) {
    GlobalInfo global = describeGlobal(place.block);
    if (global.isReadOnly && writes)
      undefined("write to a const object");
    if (!global.isReadOnly && global.size > mutableGlobalLimit)
      unsupported(
          fmt::format("a variable of more than {} bytes with static storage", mutableGlobalLimit));
  }
  return place;
}

const Cells& Runner::cellsHolding(Block block) {
  if (spaceOf(block) != Space::Global || !describeGlobal(block).isReadOnly)
    return side->cells;
  if (!loadedConstants.contains(block)) {
    writeImage(block, constants);
    loadedConstants.insert(block);
  }
  return constants;
}

Value Runner::read(Place place, unsigned size) {
  Value whole;
  int64_t next = place.offset;
  auto append = [&](Value piece) {
    whole.bits =
        whole.bits == Term::None ? piece.bits : terms.binary(Op::Concat, piece.bits, whole.bits);
    whole.poison =
        whole.poison == Term::False ? piece.poison : terms.either(whole.poison, piece.poison);
    next += terms.widthOf(piece.bits) / 8;
  };
  auto skipTo = [&](int64_t offset) {
    if (unsigned width = 8 * (offset - next); width != 0)
      append(hasUndef() ? Value{terms.undef(width)} : Value{terms.constant(width, 0), Term::True});
  };
  forEachPiece(terms, cellsHolding(place.block), place, size, [&](int64_t offset, Value piece) {
    skipTo(offset);
    append(piece);
  });
  skipTo(place.offset + size);
  return whole;
}

void Runner::erase(Place place, uint64_t size) {
  // What sticks out at either end stays.
  llvm::SmallVector<Cell, 2> rests;
  Place end = place + static_cast<int64_t>(size);
  Place before{place.block, std::max<int64_t>(place.offset - pieceLimit + 1, 0)};
  Place first = place;
  for (const Cell& cell : side->cells.between(keyOf(before), keyOf(end))) {
    auto [bits, poison] = cell.value;
    int64_t start = cell.key.index();
    int64_t stop = start + (terms.widthOf(bits) / 8);
    if (start < place.offset && stop > place.offset) {
      first.offset = start;
      rests.push_back({cell.key, {terms.extract(bits, 0, 8 * (place.offset - start)), poison}});
    }
    if (stop > end.offset)
      rests.push_back(
          {keyOf(end),
           {terms.extract(bits, 8 * (end.offset - start), 8 * (stop - end.offset)), poison}});
  }
  side->cells.erase(keyOf(first), keyOf(end));
  for (const Cell& rest : rests)
    side->cells.set(rest.key, rest.value);
}

void Runner::write(Place place, Value value) {
  erase(place, terms.widthOf(value.bits) / 8);
  if (!hasUndef() || value.poison != Term::False || terms[value.bits].op != Op::Undef)
    side->cells.set(keyOf(place), value);
}

void Runner::copyBytes(Value to, Value from, uint64_t size) {
  Place source = locate(from, size);
  Place target = locate(to, size, true);
  llvm::SmallVector<Cell, 8> pieces;
  forEachPiece(terms, cellsHolding(source.block), source, size, [&](int64_t offset, Value piece) {
    pieces.push_back({keyOf(target + (offset - source.offset)), piece});
  });
  erase(target, size);
  for (const Cell& piece : pieces)
    side->cells.set(piece.key, piece.value);
}

// Most members are four bytes wide, and states with equal pieces can be joined.
void Runner::fillBytes(Place place, uint64_t size, Value byte) {
  erase(place, size);
  for (int64_t end = place.offset + size; place.offset < end;) {
    Term bits = byte.bits;
    if (place.offset % 4 == 0 && place.offset + 4 <= end)
      for (int doubled = 0; doubled < 2; ++doubled)
        bits = terms.binary(Op::Concat, bits, bits);
    side->cells.set(keyOf(place), {bits, byte.poison});
    place.offset += terms.widthOf(bits) / 8;
  }
}

std::string Runner::readString(Value pointer, uint64_t limit) {
  std::string text;
  for (Place start = placeOf(pointer); text.size() < limit;) {
    uint64_t character = printable(read(locate(pointerTo(start + text.size()), 1), 1));
    if (character == 0)
      break;
    text += static_cast<char>(character);
  }
  return text;
}

void Runner::writeImageOf(const core::Global& global, Block block, Cells& cells,
                          llvm::function_ref<Block(const core::Operand&)> blockOf) {
  bool isOpaque = global.provider == core::Provider::Library && global.bytes.empty() &&
                  global.relocations.empty();
  for (uint32_t offset = 0, size = 0; offset < global.size; offset += size) {
    auto relocation = std::ranges::find(global.relocations, offset, &core::Relocation::offset);
    size = offset % 4 == 0 && offset + 4 <= global.size ? 4 : 1;
    uint64_t bits = 0;
    for (uint32_t at = std::min<size_t>(offset + size, global.bytes.size()); at > offset; --at)
      bits = bits << 8 | static_cast<uint8_t>(global.bytes[at - 1]);
    Term piece = isOpaque ? terms.undef(8 * size) : terms.constant(8 * size, bits);
    if (relocation != global.relocations.end()) {
      size = 8;
      piece =
          terms.address(Place{blockOf(relocation->target)}.address() + relocation->target.value);
    }
    cells.set({Kind::Memory, block, offset}, {piece});
  }
}

} // namespace unwindle::proof
