#include "oracle/machine/memory.h"

#include "oracle/machine/fault.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace unwindle::machine {

using core::Origin;
using core::Type;

namespace {

// Well under the stack of a native run, whose frames may be larger than ours.
constexpr size_t stackLimit = size_t{16} << 20;
constexpr uint32_t usualAlignment = 16;

constexpr uint64_t dataMarks = 0x0101010101010101;
constexpr uint64_t pointerMarks =
    (dataMarks << 8) * core::indexOf(Mark::PointerTail) | core::indexOf(Mark::PointerHead);

Mark markOf(Type type) {
  using enum Mark;
  static constexpr Mark marks[] = {Data, Data, Data, Short, Short,  Int,
                                   Int,  Long, Long, Float, Double, Data};
  return marks[core::indexOf(type)];
}

bool isNumber(Mark mark) { return mark == Mark::Data || mark >= Mark::Short; }

bool isUnspecified(Mark mark) { return mark == Mark::Unspecified || mark == Mark::Nan; }

uint64_t readBits(const void* from, unsigned size) {
  auto read = [&](auto bits) {
    std::memcpy(&bits, from, sizeof bits);
    return uint64_t{bits};
  };
  switch (size) {
  case 1: return read(uint8_t{});
  case 2: return read(uint16_t{});
  case 4: return read(uint32_t{});
  default: return read(uint64_t{});
  }
}

void writeBits(void* to, unsigned size, uint64_t bits) {
  switch (size) {
  case 1: std::memcpy(to, &bits, 1); break;
  case 2: std::memcpy(to, &bits, 2); break;
  case 4: std::memcpy(to, &bits, 4); break;
  default: std::memcpy(to, &bits, 8);
  }
}

[[noreturn]] void stepOutside(const Memory::Block& block, const char* how) {
  if (block.origin == Origin::Environment || block.origin == Origin::EnvironmentStatic)
    beyondEnvironment();
  undefined(how);
}

void nextGeneration(Memory::Block& block) {
  block.generation = (block.generation + 1) % Pointer::generationLimit;
}

} // namespace

uint32_t Memory::Area::add(uint32_t size, Origin origin) {
  if (blocks.size() == Pointer::blockLimit || bytes.size() + size > core::heapLimit)
    overLimit("more than 64 MiB, or 262144 objects, of static and heap storage");
  blocks.push_back({.start = static_cast<uint32_t>(bytes.size()), .size = size, .origin = origin});
  resize(bytes.size() + size);
  return blocks.size() - 1;
}

void Memory::Area::resize(size_t size) {
  bytes.resize(size);
  marks.resize(size);
  if (hasNarrowPointers())
    overflow.resize(size);
}

std::optional<Pointer> Memory::Area::pointerAt(size_t at) const {
  if (!hasNarrowPointers())
    return readBits(&marks[at], 8) == pointerMarks ? std::optional(Pointer{readBits(&bytes[at], 8)})
                                                   : std::nullopt;
  if (readBits(&marks[at], 4) != static_cast<uint32_t>(pointerMarks))
    return std::nullopt;
  return Pointer{readBits(&overflow[at], 4) << 32 | readBits(&bytes[at], 4)};
}

void Memory::Area::clear(const Block& block) {
  std::fill_n(marks.begin() + block.start, block.size, Mark::Indeterminate);
}

void Memory::Area::write(size_t at, Type type, Value value) {
  unsigned size = core::sizeOn(platform, type);
  writeBits(&bytes[at], size, core::toBits(type, value));
  if (type == Type::Ptr && hasNarrowPointers())
    writeBits(&overflow[at], size, value >> 32);
  Mark mark =
      core::isFloating(type) && std::isnan(core::asDouble(value)) ? Mark::Nan : markOf(type);
  writeBits(&marks[at], size,
            type == Type::Ptr && value != 0 ? pointerMarks : dataMarks * core::indexOf(mark));
}

std::vector<Pointer> Memory::loadGlobals(const core::Program& program) {
  auto shared = std::make_shared<Area>();
  shared->platform = heap.platform = stack.platform = program.platform;
  std::vector<Pointer> addresses;
  for (const core::Global& global : program.globals) {
    Area& area = global.readOnly ? *shared : heap;
    uint32_t index =
        area.add(global.size, global.callee ? Origin::EnvironmentStatic : Origin::Static);
    Block& block = area.blocks[index];
    block.readOnly = global.readOnly;
    std::ranges::copy(global.bytes, area.bytes.begin() + block.start);
    bool opaque = global.provider == core::Provider::Library && global.bytes.empty() &&
                  global.relocations.empty();
    std::fill_n(area.marks.begin() + block.start, block.size, opaque ? Mark::Unknown : Mark::Data);
    addresses.push_back(Pointer::to(global.readOnly ? Space::Constant : Space::Heap, index));
  }
  for (core::GlobalId id : program.globals.ids()) {
    const core::Global& global = program.globals[id];
    Area& area = global.readOnly ? *shared : heap;
    uint32_t start = area.blocks[addresses[core::indexOf(id)].block()].start;
    for (const auto& [offset, target] : global.relocations) {
      Pointer value = target.kind == core::Operand::Kind::Function
                          ? Pointer::to(Space::Function, target.id)
                          : addresses[target.id] + target.value;
      area.write(start + offset, Type::Ptr, value.bits);
    }
  }
  constants = std::move(shared);
  return addresses;
}

Pointer Memory::allocate(uint64_t size, Origin origin) {
  if (size >= Pointer::offsetLimit)
    overLimit("an allocation of 16 MiB or more");
  auto fits = std::ranges::find(freedBlocks.rbegin(), freedBlocks.rend(), size,
                                [&](uint32_t index) { return heap.blocks[index].size; });
  if (fits == freedBlocks.rend())
    return Pointer::to(Space::Heap, heap.add(size, origin));
  uint32_t index = *fits;
  freedBlocks.erase(std::next(fits).base());
  Block& block = heap.blocks[index];
  block = {block.start, block.size, block.generation, origin};
  return Pointer::to(Space::Heap, index, block.generation);
}

void Memory::release(Pointer pointer) {
  Block& block = heap.blocks[pointer.block()];
  heap.clear(block);
  nextGeneration(block);
  block.live = false;
  freedBlocks.push_back(pointer.block());
}

uint32_t Memory::pushFrame(const core::Table<core::SlotId, core::Slot>& slots) {
  uint32_t first = stackDepth;
  if (slots.empty())
    return first;
  if (first + slots.size() > Pointer::blockLimit)
    overLimit("more than 262144 objects on the stack");
  size_t bottom = first == 0 ? 0 : stack.blocks[first - 1].start + stack.blocks[first - 1].size;
  size_t top = bottom;
  if (stack.blocks.size() < first + slots.size())
    stack.blocks.resize(first + slots.size());
  for (const core::Slot& slot : slots) {
    // A native frame needs as much to align it.
    top += slot.alignment > usualAlignment ? slot.alignment : 0;
    Block& block = stack.blocks[stackDepth++];
    block = {static_cast<uint32_t>(top), slot.size, block.generation, Origin::Automatic};
    top += slot.size;
  }
  if (top > stackLimit)
    overLimit("more than 16 MiB of stack");
  if (stack.bytes.size() < top)
    stack.resize(top);
  std::fill_n(stack.marks.begin() + bottom, top - bottom, Mark::Indeterminate);
  return first;
}

void Memory::popFrame(uint32_t firstBlock) {
  for (; stackDepth > firstBlock; --stackDepth)
    nextGeneration(stack.blocks[stackDepth - 1]);
}

uint32_t Memory::allocateFrame(const core::Table<core::SlotId, core::Slot>& slots) {
  uint32_t first = heap.blocks.size();
  if (auto freed =
          llvm::find_if(freedFrames, [&](const auto& each) { return each.second == &slots; });
      freed != freedFrames.end()) {
    first = freed->first;
    freedFrames.erase(freed);
  } else {
    for (const core::Slot& slot : slots)
      heap.add(slot.size, Origin::Automatic);
    // Its first block identifies a frame, so it must have one.
    heap.add(0, Origin::Automatic);
  }
  return firstHeapSlot + first;
}

void Memory::releaseFrame(uint32_t firstBlock, const core::Table<core::SlotId, core::Slot>& slots) {
  for (uint32_t index = 0; index < slots.size(); ++index)
    renewSlot(firstBlock + index, /*begins=*/false);
  freedFrames.emplace_back(firstBlock - firstHeapSlot, &slots);
}

void Memory::renewSlot(uint32_t block, bool begins) {
  Area& area = block < firstHeapSlot ? stack : heap;
  Block& renewed = area.blocks[block % firstHeapSlot];
  area.clear(renewed);
  nextGeneration(renewed);
  renewed.readOnly = renewed.hasMadeUpNull = false;
  // A jump past its declaration may use it all the same, and then nothing tells when it ends.
  renewed.mayHaveEnded = !begins;
}

const Memory::Area& Memory::areaOf(Pointer pointer) const {
  switch (pointer.space()) {
  case Space::Stack: return stack;
  case Space::Heap: return heap;
  case Space::Constant: return *constants;
  case Space::Null:
    if (hasReadMadeUpNull)
      beyondEnvironment();
    undefined("use of a null pointer");
  case Space::Function: break;
  }
  undefined("use of a function as an object");
}

Memory::Area& Memory::writableAreaOf(Pointer pointer) {
  if (const Block& block = blockOf(pointer); block.readOnly) {
    if (block.origin == Origin::ExceptionRecord)
      unsupported("a write to the record of an exception");
    undefined("write to a const object");
  } else if (block.isEarly) {
    hasUsedUnspecified = true;
  }
  return pointer.space() == Space::Stack ? stack : heap;
}

bool Memory::isLive(Pointer pointer) const {
  if (pointer.space() == Space::Null || pointer.space() == Space::Function)
    return true;
  return areaOf(pointer).blocks[pointer.block()].generation == pointer.generation();
}

const Memory::Block& Memory::blockOf(Pointer pointer) const {
  const Block& block = areaOf(pointer).blocks[pointer.block()];
  if (block.generation != pointer.generation())
    undefined("use of an object whose storage has ended");
  return block;
}

void Memory::setReadOnly(Pointer pointer, bool readOnly) {
  blockOf(pointer);
  if (pointer.space() != Space::Constant)
    (pointer.space() == Space::Stack ? stack : heap).blocks[pointer.block()].readOnly = readOnly;
}

void Memory::noteEnding(Pointer start, uint64_t size) {
  if (const Block& block = blockOf(start);
      (block.origin == Origin::Automatic || block.origin == Origin::Environment) &&
      block.size == size)
    (start.space() == Space::Stack ? stack : heap).blocks[start.block()].mayHaveEnded = true;
}

void Memory::makeUpNull(Pointer address) {
  store(address, Type::Ptr, 0);
  writableAreaOf(address).blocks[address.block()].hasMadeUpNull = true;
}

bool Memory::holds(Pointer address, uint64_t size) const {
  if (address.space() == Space::Null || address.space() == Space::Function)
    return false;
  const Block& block = areaOf(address).blocks[address.block()];
  return block.generation == address.generation() && address.offset() + size <= block.size;
}

size_t Memory::locate(Pointer address, uint64_t size) const {
  const Block& block = blockOf(address);
  if (size > block.size || address.offset() > block.size - size)
    stepOutside(block, "access outside an object");
  return block.start + address.offset();
}

Pointer Memory::offset(Pointer pointer, int64_t bytes) const {
  if (bytes == 0)
    return pointer;
  int64_t from = pointer.offset();
  if (bytes < -from || bytes > blockOf(pointer).size - from)
    stepOutside(blockOf(pointer), "pointer arithmetic outside an object");
  return pointer + bytes;
}

std::optional<Value> Memory::peek(Pointer address, Type type) const {
  unsigned size = core::sizeOn(heap.platform, type);
  size_t at = locate(address, size);
  const Area& area = areaOf(address);
  if (std::optional<Pointer> pointer = type == Type::Ptr ? area.pointerAt(at) : std::nullopt)
    return pointer->bits;
  uint64_t bits = readBits(&area.bytes[at], size);
  uint64_t marks = readBits(&area.marks[at], size);
  // [basic.lval]: optimisers rely on a number not being read as one of another type.
  Mark own = markOf(type);
  bool isData = marks == (dataMarks * core::indexOf(own)) >> (64 - (8 * size)) ||
                std::all_of(&area.marks[at], &area.marks[at] + size, [&](Mark mark) {
                  return mark == own || mark == Mark::Data || (size == 1 && isNumber(mark));
                });
  if (isData && (type != Type::Ptr || bits == 0))
    return core::fromBits(type, bits);
  if (Value value = core::fromBits(type, bits);
      core::isFloating(type) &&
      marks == (dataMarks * core::indexOf(Mark::Nan)) >> (64 - (8 * size)) &&
      std::isnan(core::asDouble(value)))
    return value;
  return std::nullopt;
}

Value Memory::load(Pointer address, Type type) const {
  if (std::optional<Value> value = peek(address, type)) {
    if (type == Type::Bool && *value > 1)
      undefined("read of a bool that is neither true nor false");
    hasReadMadeUpNull |= type == Type::Ptr && *value == 0 && blockOf(address).hasMadeUpNull;
    return *value;
  }
  std::span marks(&areaOf(address).marks[locate(address, 1)], core::sizeOn(heap.platform, type));
  if (std::ranges::count(marks, Mark::Indeterminate) != 0)
    undefined("read of an indeterminate value");
  if (std::ranges::count(marks, Mark::Unknown) != 0)
    unsupported("a read of a value that the environment cannot make up");
  uint64_t bits = readBits(&areaOf(address).bytes[locate(address, 1)], marks.size());
  if (llvm::any_of(marks, isUnspecified) && (type != Type::Ptr || bits == 0) &&
      llvm::all_of(marks, [](Mark mark) { return isNumber(mark) || isUnspecified(mark); })) {
    hasUsedUnspecified = true;
    return type == Type::Bool ? bits != 0 : core::fromBits(type, bits);
  }
  unsupported("a read of an object as one of another type");
}

void Memory::store(Pointer address, Type type, Value value) {
  size_t at = locate(address, core::sizeOn(heap.platform, type));
  writableAreaOf(address).write(at, type, value);
}

void Memory::copy(Pointer to, Pointer from, uint64_t size) {
  size_t source = locate(from, size);
  size_t target = locate(to, size);
  if (size == 0)
    return;
  Area& area = writableAreaOf(to);
  std::memmove(&area.bytes[target], &areaOf(from).bytes[source], size);
  std::memmove(&area.marks[target], &areaOf(from).marks[source], size);
  if (area.hasNarrowPointers())
    std::memmove(&area.overflow[target], &areaOf(from).overflow[source], size);
  // Copying bytes is the proper way to change their type.
  std::replace_if(&area.marks[target], &area.marks[target] + size, isNumber, Mark::Data);
}

void Memory::fill(Pointer address, uint64_t size, uint8_t byte, Mark mark) {
  size_t at = locate(address, size);
  Area& area = writableAreaOf(address);
  std::fill_n(area.bytes.begin() + at, size, byte);
  std::fill_n(area.marks.begin() + at, size, mark);
}

void Memory::forget(Pointer address, uint64_t size) {
  if (address.space() != Space::Constant) {
    setReadOnly(address, false);
    if (address.space() == Space::Heap)
      heap.blocks[address.block()].isEarly = false;
    fill(address, size, 0, Mark::Indeterminate);
  }
}

void Memory::unspecify(Pointer address, uint64_t size) {
  if (address.space() == Space::Constant)
    return;
  Area& area = address.space() == Space::Stack ? stack : heap;
  Mark* first = area.marks.data() + locate(address, size);
  Block& block = area.blocks[address.block()];
  block.isEarly |= block.origin == Origin::Static && block.size == size;
  std::replace_if(
      first, first + size, [](Mark mark) { return mark != Mark::Indeterminate; },
      Mark::Unspecified);
}

std::string Memory::readString(Pointer address, uint64_t limit) const {
  std::string text;
  while (text.size() < limit) {
    Value character = load(address + text.size(), Type::U8);
    if (character == 0)
      break;
    text += static_cast<char>(character);
  }
  return text;
}

// Generations record history, so only whether a pointer dangles counts.
uint64_t Memory::fingerprint(Pointer pointer) const {
  return isLive(pointer) ? pointer.withoutGeneration().bits : 1;
}

uint64_t Memory::fingerprint(const Area& area, size_t blockCount) const {
  uint64_t hash = 0;
  for (size_t index = 0; index < blockCount; ++index) {
    const Block& block = area.blocks[index];
    if (!block.live)
      continue;
    hash = core::mix(hash, (index << 8) | static_cast<uint8_t>(block.origin));
    size_t end = block.start + block.size;
    for (size_t at = block.start; at < end; ++at) {
      if (isNumber(area.marks[at]))
        hash = (hash * 0x100000001b3) ^ (at << 8 | area.bytes[at]);
      else if (isUnspecified(area.marks[at]))
        hash = core::mix(hash, at << 8 | area.bytes[at]);
      else if (area.marks[at] == Mark::PointerHead &&
               at + core::pointerSizeOn(area.platform) <= end)
        if (std::optional<Pointer> pointer = area.pointerAt(at))
          hash = core::mix(hash + at, fingerprint(*pointer));
    }
  }
  return hash;
}

uint64_t Memory::fingerprint() const {
  return core::mix(fingerprint(heap, heap.blocks.size()),
                   fingerprint(stack, stackDepth) + (hasUsedUnspecified ? 1 : 0));
}

} // namespace unwindle::machine
