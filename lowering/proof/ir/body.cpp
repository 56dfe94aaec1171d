#include "lowering/proof/ir/body.h"

#include "lowering/proof/ir/features.h"
#include <llvm/IR/CFG.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace unwindle::proof {

using llvm::dyn_cast;
using llvm::isa;

namespace {

bool isIntrinsic(const llvm::Value* value, llvm::Intrinsic::ID id) {
  const auto* call = dyn_cast<llvm::IntrinsicInst>(value);
  return call && call->getIntrinsicID() == id;
}

bool isOnlyLoadedAndStored(const llvm::AllocaInst& slot) {
  return !slot.isArrayAllocation() && llvm::all_of(slot.users(), [&](const llvm::User* user) {
    if (const auto* store = dyn_cast<llvm::StoreInst>(user))
      return store->getValueOperand() != &slot &&
             store->getValueOperand()->getType() == slot.getAllocatedType();
    return isa<llvm::LoadInst>(user) && user->getType() == slot.getAllocatedType();
  });
}

} // namespace

Body::Body(const llvm::Function& function) : function(function), refusal(refusalOf(function)) {
  for (const llvm::Argument& argument : function.args())
    numbers[&argument] = argument.getArgNo();
  for (const llvm::BasicBlock& block : function)
    for (const llvm::Instruction& instruction : block) {
      numbers[&instruction] = function.arg_size() + code.size();
      code.push_back(&instruction);
    }
  findSlots();
}

uint32_t Body::pointOf(const llvm::Instruction* instruction) const {
  return numberOf(instruction) - function.arg_size();
}

void Body::findSlots() {
  const llvm::DataLayout& layout = function.getDataLayout();
  slotIndexes.assign(numbers.size(), noSlot);
  auto add = [&](const llvm::Value* value, uint64_t size) -> Slot& {
    slotIndexes[numberOf(value)] = slots.size();
    return slots.emplace_back(Slot{numberOf(value), std::max<uint64_t>(size, 1)});
  };
  for (const llvm::Argument& argument : function.args())
    if (argument.hasByValAttr())
      add(&argument, layout.getTypeAllocSize(argument.getParamByValType()));
  for (const llvm::Instruction& instruction : function.getEntryBlock()) {
    if (const auto* storage = dyn_cast<llvm::AllocaInst>(&instruction);
        storage && storage->isStaticAlloca()) {
      Slot& slot = add(storage, storage->getAllocationSize(layout)->getKnownMinValue());
      slot.isRegister = isOnlyLoadedAndStored(*storage);
      slot.hasMarkers = llvm::any_of(storage->users(), [](const llvm::User* user) {
        return isIntrinsic(user, llvm::Intrinsic::lifetime_start);
      });
    }
    if (isIntrinsic(&instruction, llvm::Intrinsic::localescape))
      for (const llvm::Value* argument : llvm::cast<llvm::CallInst>(instruction).args()) {
        escaped.push_back(slotIndexes[numberOf(argument->stripPointerCasts())]);
        slots[escaped.back()].escapes = true;
      }
  }
}

void Body::stepBack(const llvm::Instruction& instruction, llvm::BitVector& live) const {
  if (uint32_t number = numberOf(&instruction); !slotAt(number))
    live.reset(number);
  if (isa<llvm::PHINode>(instruction))
    return;
  for (const llvm::Use& use : instruction.operands()) {
    if (!isa<llvm::Instruction, llvm::Argument>(use.get()))
      continue;
    uint32_t number = numberOf(use.get());
    const Slot* slot = slotAt(number);
    if (slot && ((slot->isRegister && isa<llvm::StoreInst>(instruction)) ||
                 (slot->hasMarkers && instruction.isLifetimeStartOrEnd())))
      live.reset(number);
    else
      live.set(number);
  }
}

llvm::BitVector Body::liveOutOf(const llvm::BasicBlock& block) const {
  llvm::BitVector live(numbers.size());
  for (const llvm::BasicBlock* successor : llvm::successors(&block)) {
    if (auto known = liveIn.find(successor); known != liveIn.end())
      live |= known->second;
    for (const llvm::PHINode& phi : successor->phis())
      if (const llvm::Value* value = phi.getIncomingValueForBlock(&block);
          isa<llvm::Instruction, llvm::Argument>(value))
        live.set(numberOf(value));
  }
  return live;
}

void Body::findLiveness() {
  for (bool hasChanged = true; std::exchange(hasChanged, false);)
    for (const llvm::BasicBlock& block : llvm::reverse(function)) {
      llvm::BitVector live = liveOutOf(block);
      for (const llvm::Instruction& instruction : llvm::reverse(block))
        stepBack(instruction, live);
      llvm::BitVector& known = liveIn[&block];
      hasChanged |= known.empty() || known != live;
      known = std::move(live);
    }
}

const llvm::BitVector& Body::liveAt(uint32_t point, bool isAfter) {
  if (liveIn.empty())
    findLiveness();
  llvm::BitVector& live = liveAtPoints[(2 * point) + (isAfter ? 1 : 0)];
  if (!live.empty())
    return live;
  if (point == code.size())
    return live = llvm::BitVector(numbers.size());
  const llvm::Instruction* here = code[point];
  live = liveOutOf(*here->getParent());
  for (const llvm::Instruction* later = here->getParent()->getTerminator(); later != here;
       later = later->getPrevNode())
    stepBack(*later, live);
  if (isAfter)
    live.reset(numberOf(here));
  else
    stepBack(*here, live);
  return live;
}

} // namespace unwindle::proof
