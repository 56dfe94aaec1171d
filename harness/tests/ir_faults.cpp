#include "harness/tests/ir_faults.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/Regex.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

namespace unwindle::harness {

using llvm::CallBase;
using llvm::dyn_cast;
using llvm::Function;
using llvm::InvokeInst;
using llvm::isa;
using Random = std::mt19937;

namespace {

template <class Kind> Kind* anyOf(Function& function, Random& random, auto fits) {
  std::vector<Kind*> found;
  for (llvm::Instruction& instruction : llvm::instructions(function))
    if (auto* candidate = dyn_cast<Kind>(&instruction); candidate && fits(*candidate))
      found.push_back(candidate);
  return found.empty() ? nullptr : found[random() % found.size()];
}

bool isDestructor(const CallBase& call) {
  static const llvm::Regex name("D[12]Ev$|^\\?\\?1");
  return name.match(call.getCalledOperand()->getName());
}

bool isCleanup(const CallBase& call) {
  static const llvm::Regex name("dlEPv$|^_ZdlPv|^\\?\\?3|^__cxa_end_catch$|^__cxa_free_exception$");
  return isDestructor(call) || name.match(call.getCalledOperand()->getName());
}

bool dropCleanup(Function& function, Random& random) {
  auto* call = anyOf<CallBase>(function, random, isCleanup);
  if (call)
    (isa<InvokeInst>(call) ? llvm::changeToCall(llvm::cast<InvokeInst>(call)) : call)
        ->eraseFromParent();
  return call != nullptr;
}

bool doubleCleanup(Function& function, Random& random) {
  auto* call = anyOf<llvm::CallInst>(function, random, isCleanup);
  if (call)
    call->clone()->insertBefore(call->getIterator());
  return call != nullptr;
}

/// The destructor that runs next, if no branch lies in between.
CallBase* destructorAfter(llvm::Instruction* instruction) {
  for (int steps = 0; steps < 8; ++steps) {
    if (!instruction->isTerminator())
      instruction = instruction->getNextNode();
    else if (isa<InvokeInst>(instruction) || instruction->getNumSuccessors() == 1)
      instruction = &instruction->getSuccessor(0)->front();
    if (auto* call = dyn_cast<CallBase>(instruction); call && isDestructor(*call))
      return call;
  }
  return nullptr;
}

bool swapCleanups(Function& function, Random& random) {
  auto* first = anyOf<CallBase>(function, random, [](CallBase& call) {
    return isDestructor(call) && destructorAfter(&call) && destructorAfter(&call) != &call;
  });
  if (!first)
    return false;
  CallBase* second = destructorAfter(first);
  first->getArgOperandUse(0).swap(second->getArgOperandUse(0));
  first->getCalledOperandUse().swap(second->getCalledOperandUse());
  return true;
}

bool destroyWrongObject(Function& function, Random& random) {
  auto* call = anyOf<CallBase>(function, random, [](const CallBase& each) {
    return isDestructor(each) && isa<llvm::AllocaInst>(each.getArgOperand(0));
  });
  auto* other = anyOf<llvm::AllocaInst>(function, random, [&](const llvm::AllocaInst& slot) {
    return call && &slot != call->getArgOperand(0) &&
           slot.getAllocatedType() ==
               llvm::cast<llvm::AllocaInst>(call->getArgOperand(0))->getAllocatedType();
  });
  if (other)
    call->setArgOperand(0, other);
  return other != nullptr;
}

bool bendUnwindEdge(Function& function, Random& random) {
  auto* invoke = anyOf<InvokeInst>(function, random, [](const InvokeInst&) { return true; });
  auto* other = anyOf<InvokeInst>(function, random, [&](const InvokeInst& each) {
    return each.getUnwindDest() != invoke->getUnwindDest() && each.getUnwindDest()->phis().empty();
  });
  if (!other)
    return false;
  invoke->getUnwindDest()->removePredecessor(invoke->getParent(), true);
  invoke->setUnwindDest(other->getUnwindDest());
  return true;
}

bool flipFlag(Function& function, Random& random) {
  auto isFlag = [](const llvm::Use& use) {
    return isa<llvm::ConstantInt>(use) && use->getType()->isIntegerTy(1);
  };
  auto* setter = anyOf<llvm::Instruction>(function, random, [&](llvm::Instruction& each) {
    return isa<llvm::StoreInst, llvm::PHINode>(each) && llvm::any_of(each.operands(), isFlag);
  });
  if (!setter)
    return false;
  llvm::Use& flag = *llvm::find_if(setter->operands(), isFlag);
  flag.set(llvm::ConstantInt::getBool(function.getContext(),
                                      llvm::cast<llvm::ConstantInt>(flag)->isZero()));
  return true;
}

bool loseHandler(Function& function, Random& random) {
  if (auto* dispatch = anyOf<llvm::CatchSwitchInst>(
          function, random, [](const auto& each) { return each.getNumHandlers() > 1; })) {
    dispatch->removeHandler(dispatch->handler_begin() + (random() % dispatch->getNumHandlers()));
    llvm::removeUnreachableBlocks(function);
    return true;
  }
  auto* pad = anyOf<llvm::LandingPadInst>(function, random, [](const llvm::LandingPadInst& each) {
    return each.getNumClauses() != 0 && !each.getClause(0)->isNullValue();
  });
  if (!pad)
    return false;
  auto* poorer = llvm::LandingPadInst::Create(pad->getType(), 0, "", pad->getIterator());
  poorer->setCleanup(true);
  for (unsigned index = 0, lost = random() % pad->getNumClauses(); index < pad->getNumClauses();
       ++index)
    if (index != lost)
      poorer->addClause(pad->getClause(index));
  pad->replaceAllUsesWith(poorer);
  pad->eraseFromParent();
  return true;
}

bool spoilPhi(Function& function, Random& random) {
  auto* phi = anyOf<llvm::PHINode>(function, random, [](const llvm::PHINode& each) {
    return each.getType()->isIntegerTy(32) || each.getType()->isPointerTy();
  });
  if (!phi)
    return false;
  unsigned spoilt = random() % phi->getNumIncomingValues();
  llvm::Value* other = phi->getIncomingValue(random() % phi->getNumIncomingValues());
  if (other == phi->getIncomingValue(spoilt))
    other = llvm::Constant::getNullValue(phi->getType());
  bool changes = other != phi->getIncomingValue(spoilt);
  phi->setIncomingValueForBlock(phi->getIncomingBlock(spoilt), other);
  return changes;
}

} // namespace

std::span<const IrFault> allIrFaults() {
  static constexpr IrFault faults[] = {
      {"dropped cleanup", dropCleanup},      {"doubled cleanup", doubleCleanup},
      {"swapped cleanups", swapCleanups},    {"wrong object", destroyWrongObject},
      {"wrong unwind edge", bendUnwindEdge}, {"flipped flag", flipFlag},
      {"lost handler", loseHandler},         {"wrong PHI input", spoilPhi}};
  return faults;
}

bool plantIn(Function& function, const IrFault& fault, Random& random) {
  for (int tries = 0; tries < 4; ++tries) {
    llvm::ValueToValueMapTy copies;
    Function* copy = llvm::CloneFunction(&function, copies);
    if (fault.plant(*copy, random) && !llvm::verifyFunction(*copy)) {
      function.replaceAllUsesWith(copy);
      copy->takeName(&function);
      function.eraseFromParent();
      return true;
    }
    copy->eraseFromParent();
  }
  return false;
}

} // namespace unwindle::harness
