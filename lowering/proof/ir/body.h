#pragma once

// One function of LLVM IR, numbered, with what is live at each point.

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/DenseMap.h>

#include <optional>
#include <string>
#include <vector>

namespace llvm {
class BasicBlock;
class Function;
class Instruction;
class Value;
} // namespace llvm

namespace unwindle::proof {

class Body {
public:
  /// An `alloca` of the entry block, or a parameter that is passed by value in memory.
  struct Slot {
    uint32_t number;
    uint64_t size;
    /// It is only loaded and stored whole, so it is kept as a register.
    bool isRegister = false;
    bool hasMarkers = false;
    /// Filters and `__finally` blocks reach it through `llvm.localrecover`.
    bool escapes = false;
  };

  explicit Body(const llvm::Function& function);

  /// Of a parameter or an instruction.
  uint32_t numberOf(const llvm::Value* value) const { return numbers.find(value)->second; }
  uint32_t pointOf(const llvm::Instruction* instruction) const;
  const Slot* slotAt(uint32_t number) const {
    return slotIndexes[number] == noSlot ? nullptr : &slots[slotIndexes[number]];
  }
  uint32_t indexOf(const Slot& slot) const { return &slot - slots.data(); }

  /// The values and slots that may be read from the point on, or once its instruction is done.
  const llvm::BitVector& liveAt(uint32_t point, bool isAfter);

  const llvm::Function& function;
  std::vector<const llvm::Instruction*> code;
  std::vector<Slot> slots;
  std::optional<std::string> refusal; ///< What it has that is not modelled.
  std::vector<uint32_t> escaped;      ///< Indexes of slots, in the order of `llvm.localescape`.

private:
  static constexpr uint32_t noSlot = ~uint32_t{0};
  void findSlots();
  void findLiveness();
  llvm::BitVector liveOutOf(const llvm::BasicBlock& block) const;
  void stepBack(const llvm::Instruction& instruction, llvm::BitVector& live) const;

  llvm::DenseMap<const llvm::Value*, uint32_t> numbers;
  std::vector<uint32_t> slotIndexes;
  llvm::DenseMap<const llvm::BasicBlock*, llvm::BitVector> liveIn;
  llvm::DenseMap<uint32_t, llvm::BitVector> liveAtPoints;
};

} // namespace unwindle::proof
