#include "lowering/proof/ir/evident.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/ConstantRangeList.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace unwindle::proof {

using llvm::Attribute;
using llvm::dyn_cast;
using llvm::isa;
using llvm::MemoryEffects;
using llvm::ModRefInfo;

namespace {

MemoryEffects effectsThrough(const llvm::Value* pointer, ModRefInfo access) {
  llvm::SmallVector<const llvm::Value*> objects;
  llvm::getUnderlyingObjects(pointer, objects);
  MemoryEffects effects = MemoryEffects::none();
  for (const llvm::Value* object : objects) {
    const auto* variable = dyn_cast<llvm::GlobalVariable>(object);
    if (isa<llvm::AllocaInst>(object) || (variable && variable->isConstant()))
      continue;
    if (!isa<llvm::Argument>(object))
      effects |= MemoryEffects(llvm::IRMemLocation::Other, access);
    if (!variable)
      effects |= MemoryEffects::argMemOnly(access);
  }
  return effects;
}

ModRefInfo accessBy(const llvm::CallBase& call, unsigned argument) {
  return (call.onlyWritesMemory(argument) ? ModRefInfo::NoModRef : ModRefInfo::Ref) |
         (call.onlyReadsMemory(argument) ? ModRefInfo::NoModRef : ModRefInfo::Mod);
}

MemoryEffects effectsOf(const llvm::Instruction& instruction) {
  if (const llvm::Value* pointer = llvm::getLoadStorePointerOperand(&instruction);
      pointer && !instruction.isVolatile())
    return effectsThrough(pointer,
                          isa<llvm::LoadInst>(instruction) ? ModRefInfo::Ref : ModRefInfo::Mod);
  const auto* call = dyn_cast<llvm::CallBase>(&instruction);
  if (!call)
    return instruction.mayReadOrWriteMemory() ? MemoryEffects::unknown() : MemoryEffects::none();
  MemoryEffects effects = call->getMemoryEffects().getWithoutLoc(llvm::IRMemLocation::ArgMem);
  for (const llvm::Use& argument : call->args())
    if (argument->getType()->isPointerTy())
      effects |= effectsThrough(
          argument, accessBy(*call, argument.getOperandNo()) &
                        call->getMemoryEffects().getModRef(llvm::IRMemLocation::ArgMem));
  return effects;
}

ModRefInfo accessThrough(const llvm::Argument& parameter) {
  ModRefInfo access = ModRefInfo::NoModRef;
  llvm::SetVector<const llvm::Value*> derived;
  derived.insert(&parameter);
  for (size_t next = 0; next != derived.size(); ++next)
    for (const llvm::Use& use : derived[next]->uses()) {
      const llvm::User* user = use.getUser();
      const auto* call = dyn_cast<llvm::CallBase>(user);
      if (isa<llvm::GetElementPtrInst, llvm::PHINode, llvm::SelectInst>(user))
        derived.insert(user);
      else if (isa<llvm::LoadInst>(user))
        access |= ModRefInfo::Ref;
      else if (isa<llvm::StoreInst>(user) &&
               use.getOperandNo() == llvm::StoreInst::getPointerOperandIndex())
        access |= ModRefInfo::Mod;
      else if (call && call->isArgOperand(&use) && call->doesNotCapture(use.getOperandNo()))
        access |= accessBy(*call, use.getOperandNo());
      else if (!isa<llvm::ICmpInst, llvm::ReturnInst>(user))
        return ModRefInfo::ModRef;
    }
  return access;
}

/// By the stores that come before anything else that touches memory.
bool initializes(const llvm::Argument& parameter, llvm::ArrayRef<llvm::ConstantRange> promised) {
  const llvm::DataLayout& layout = parameter.getParent()->getDataLayout();
  llvm::ConstantRangeList written;
  for (const llvm::Instruction& instruction : parameter.getParent()->getEntryBlock()) {
    const auto* store = dyn_cast<llvm::StoreInst>(&instruction);
    if (!store && (instruction.mayReadOrWriteMemory() || instruction.mayThrow()))
      break;
    int64_t offset = 0;
    if (store && llvm::GetPointerBaseWithConstantOffset(store->getPointerOperand(), offset,
                                                        layout) == &parameter)
      if (auto size =
              static_cast<int64_t>(layout.getTypeStoreSize(store->getValueOperand()->getType()));
          size != 0)
        written.insert(offset, offset + size);
  }
  return written.unionWith(llvm::ConstantRangeList(promised)) == written;
}

} // namespace

bool isEvident(const Attribute& promise, const llvm::Function& function) {
  auto holdsOfCalls = [&](auto holds) {
    return llvm::all_of(llvm::instructions(function), [&](const llvm::Instruction& instruction) {
      const auto* call = dyn_cast<llvm::CallBase>(&instruction);
      return call ? holds(*call) : !instruction.isAtomic() && !instruction.isVolatile();
    });
  };
  Attribute::AttrKind kind =
      promise.isStringAttribute() ? Attribute::None : promise.getKindAsEnum();
  switch (kind) {
  case Attribute::Memory:
    return llvm::all_of(llvm::instructions(function), [&](const llvm::Instruction& instruction) {
      return (effectsOf(instruction) | promise.getMemoryEffects()) == promise.getMemoryEffects();
    });
  case Attribute::NoFree:
  case Attribute::NoSync:
    return holdsOfCalls([&](const llvm::CallBase& call) {
      return call.hasFnAttr(kind) || isa<llvm::MemIntrinsic>(call);
    });
  case Attribute::NoRecurse:
    return holdsOfCalls([&](const llvm::CallBase& call) {
      return call.getCalledFunction() != &function &&
             (call.hasFnAttr(kind) || call.hasFnAttr(Attribute::NoCallback));
    });
  case Attribute::MustProgress:
  case Attribute::WillReturn: {
    llvm::SmallVector<std::pair<const llvm::BasicBlock*, const llvm::BasicBlock*>> loops;
    llvm::FindFunctionBackedges(function, loops);
    return loops.empty() && holdsOfCalls([&](const llvm::CallBase& call) {
             return call.getCalledFunction() != &function && call.hasFnAttr(Attribute::WillReturn);
           });
  }
  default: return false;
  }
}

bool isEvident(const Attribute& promise, const llvm::Argument& parameter) {
  switch (promise.isStringAttribute() ? Attribute::None : promise.getKindAsEnum()) {
  case Attribute::ReadNone: return llvm::isNoModRef(accessThrough(parameter));
  case Attribute::ReadOnly: return !llvm::isModSet(accessThrough(parameter));
  case Attribute::WriteOnly: return !llvm::isRefSet(accessThrough(parameter));
  case Attribute::Initializes: return initializes(parameter, promise.getInitializes());
  case Attribute::Captures: {
    llvm::CaptureInfo allowed = promise.getCaptureInfo();
    return llvm::capturesNothing(
               llvm::PointerMayBeCaptured(&parameter, true, ~allowed.getRetComponents())) &&
           llvm::capturesNothing(
               llvm::PointerMayBeCaptured(&parameter, false, ~allowed.getOtherComponents()));
  }
  case Attribute::Returned:
    return llvm::all_of(*parameter.getParent(), [&](const llvm::BasicBlock& block) {
      const auto* exit = dyn_cast<llvm::ReturnInst>(block.getTerminator());
      return !exit || exit->getReturnValue() == &parameter;
    });
  default: return false;
  }
}

bool isEvidentTailCall(const llvm::CallInst& call) {
  const llvm::Function& function = *call.getFunction();
  std::optional<llvm::DominatorTree> dominators;
  return llvm::none_of(llvm::instructions(function), [&](const llvm::Instruction& slot) {
    if (!isa<llvm::AllocaInst>(slot))
      return false;
    if (!dominators)
      dominators.emplace(const_cast<llvm::Function&>(function));
    return llvm::PointerMayBeCapturedBefore(&slot, false, &call, &*dominators, true) ||
           llvm::any_of(call.args(), [&](const llvm::Value* argument) {
             return llvm::getUnderlyingObject(argument) == &slot;
           });
  });
}

} // namespace unwindle::proof
