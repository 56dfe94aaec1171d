#pragma once

#include "oracle/core/primitives.h"
#include "oracle/core/program.h"
#include "oracle/machine/pointer.h"

#include <memory>

namespace unwindle::machine {

/// What a byte holds.
enum class Mark : uint8_t {
  Indeterminate,
  Data, ///< Bytes that may be read as any number.
  PointerHead,
  PointerTail,
  Unknown,     ///< The environment made the object, and could not make this up.
  Unspecified, ///< It holds one of the values that an implementation may have there.
  Nan,         ///< Part of a NaN, whose bits are unspecified.
               // Part of a number that was stored as such.
  Short,
  Int,
  Long,
  Float,
  Double,
};

/// Blocks of bytes. Every access is checked, and one that is not defined throws a `Fault`.
class Memory {
public:
  struct Block {
    uint32_t start = 0;
    uint32_t size = 0;
    uint32_t generation = 0;
    core::Origin origin = core::Origin::Static;
    bool live = true;
    bool readOnly = false;
    bool shownToEnvironment = false;
    /// A global before its turn. What becomes of a write to it is unspecified too.
    bool isEarly = false;
    /// The lifetime of the whole object may have ended, and its storage with it.
    bool mayHaveEnded = false;
    /// The environment has put null in a pointer, where another might have put an address.
    bool hasMadeUpNull = false;
    uint16_t name = 0; ///< Its place among the named objects, from 1.
    uint32_t requestedAlignment = 0;
  };

  /// Lays out a program's globals, and gives the address of each.
  std::vector<Pointer> loadGlobals(const core::Program& program);

  Pointer allocate(uint64_t size, core::Origin origin);
  void release(Pointer pointer);

  /// Returns the number of the first of the new blocks.
  uint32_t pushFrame(const core::Table<core::SlotId, core::Slot>& slots);
  void popFrame(uint32_t firstBlock);
  /// The same for a frame that may outlive those below it.
  uint32_t allocateFrame(const core::Table<core::SlotId, core::Slot>& slots);
  void releaseFrame(uint32_t firstBlock, const core::Table<core::SlotId, core::Slot>& slots);
  Pointer slot(uint32_t block) const {
    return block < firstHeapSlot ? Pointer::to(Space::Stack, block, stack.blocks[block].generation)
                                 : Pointer::to(Space::Heap, block - firstHeapSlot,
                                               heap.blocks[block - firstHeapSlot].generation);
  }
  /// Every pointer to the slot now dangles, and its bytes are indeterminate.
  void renewSlot(uint32_t block, bool begins);

  Value load(Pointer address, core::Type type) const;
  /// Nothing, where a load would fault on the contents.
  std::optional<Value> peek(Pointer address, core::Type type) const;
  /// Whether these bytes lie in live storage.
  bool holds(Pointer address, uint64_t size) const;
  void store(Pointer address, core::Type type, Value value);
  void copy(Pointer to, Pointer from, uint64_t size);
  void fill(Pointer address, uint64_t size, uint8_t byte, Mark mark = Mark::Data);
  /// Ends the lifetime of what is there, `const` or not.
  void forget(Pointer address, uint64_t size);
  void unspecify(Pointer address, uint64_t size);
  std::string readString(Pointer address, uint64_t limit = ~uint64_t{0}) const;

  Pointer offset(Pointer pointer, int64_t bytes) const;
  bool isLive(Pointer pointer) const;
  const Block& blockOf(Pointer pointer) const;
  void setReadOnly(Pointer pointer, bool readOnly);
  void noteEnding(Pointer start, uint64_t size);
  void makeUpNull(Pointer address);
  Block& heapBlockOf(Pointer pointer) { return heap.blocks[pointer.block()]; }
  const std::vector<Block>& heapBlocks() const { return heap.blocks; }

  /// Equal for two memories, or two pointers, that no later step can tell apart.
  uint64_t fingerprint() const;
  uint64_t fingerprint(Pointer pointer) const;

  /// A step has depended on a value that another implementation need not have.
  mutable bool hasUsedUnspecified = false;
  mutable bool hasReadMadeUpNull = false;

private:
  /// Slots are numbered from here if they are on the heap.
  static constexpr uint32_t firstHeapSlot = Pointer::blockLimit;

  struct Area {
    std::vector<Block> blocks;
    std::vector<uint8_t> bytes;
    std::vector<Mark> marks;
    /// Where a pointer takes four bytes, the other half of each lies here, at the same index.
    std::vector<uint8_t> overflow;
    core::Platform platform = core::Platform::Linux;

    bool hasNarrowPointers() const { return core::pointerSizeOn(platform) == 4; }
    void resize(size_t size);
    std::optional<Pointer> pointerAt(size_t at) const;
    uint32_t add(uint32_t size, core::Origin origin);
    void clear(const Block& block);
    void write(size_t at, core::Type type, Value value);
  };

  const Area& areaOf(Pointer pointer) const;
  Area& writableAreaOf(Pointer pointer);
  size_t locate(Pointer address, uint64_t size) const;
  uint64_t fingerprint(const Area& area, size_t blockCount) const;

  std::shared_ptr<const Area> constants;
  Area heap;
  std::vector<uint32_t> freedBlocks;
  /// Their first blocks, and the slots that they were made for.
  std::vector<std::pair<uint32_t, const void*>> freedFrames;
  /// Blocks past `stackDepth` are kept for their generations.
  Area stack;
  uint32_t stackDepth = 0;
};

} // namespace unwindle::machine
