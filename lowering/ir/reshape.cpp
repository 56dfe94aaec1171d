#include "lowering/ir/reshape.h"

#include "oracle/core/interface.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace unwindle::ir {

namespace {

/// Whether promoting it needs no PHI, and no initial value.
bool isPlainValue(const llvm::AllocaInst& variable, const llvm::DominatorTree& dominators) {
  llvm::SmallVector<const llvm::Instruction*> stores;
  llvm::SmallVector<const llvm::Instruction*> loads;
  for (const llvm::User* user : variable.users())
    (llvm::isa<llvm::StoreInst>(user) ? stores : loads)
        .push_back(llvm::cast<llvm::Instruction>(user));
  return llvm::all_of(loads, [&](const llvm::Instruction* load) {
    return stores.size() == 1 && dominators.dominates(stores[0], load);
  });
}

// In the core, a register starts as zero. So does a flag.
void initialise(llvm::AllocaInst& variable) {
  if (variable.getName().starts_with("register.") || variable.getName().starts_with("flag."))
    llvm::IRBuilder<>(variable.getParent()->getTerminator())
        .CreateStore(llvm::Constant::getNullValue(variable.getAllocatedType()), &variable);
}

void promoteVariables(llvm::Function& function, bool all) {
  llvm::DominatorTree dominators(function);
  llvm::SmallVector<llvm::AllocaInst*> promoted;
  for (llvm::Instruction& instruction : function.getEntryBlock())
    if (auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
      bool canPromote = llvm::isAllocaPromotable(variable);
      bool isPlain = canPromote && isPlainValue(*variable, dominators);
      if (!isPlain)
        initialise(*variable);
      if (isPlain || (all && canPromote))
        promoted.push_back(variable);
    }
  llvm::PromoteMemToReg(promoted, dominators);
}

void tidy(llvm::Function& function) {
  for (llvm::BasicBlock& block : llvm::make_early_inc_range(function))
    llvm::MergeBlockIntoPredecessor(&block);
  llvm::SmallVector<llvm::WeakTrackingVH> unused;
  for (llvm::Instruction& instruction : llvm::instructions(function))
    if (llvm::isInstructionTriviallyDead(&instruction))
      unused.emplace_back(&instruction);
  llvm::RecursivelyDeleteTriviallyDeadInstructions(unused);
}

// The lowering writes a handler's code before its pad, which no front end does. Stress leaves
// some functions so.
void putDominatorsFirst(llvm::Function& function) {
  llvm::BasicBlock* previous = nullptr;
  for (llvm::BasicBlock* block : llvm::depth_first(&function))
    if (llvm::BasicBlock* before = std::exchange(previous, block))
      block->moveAfter(before);
}

} // namespace

std::string reshape(llvm::Module& module, std::optional<uint64_t> stressSeed) {
  std::string result;
  llvm::raw_string_ostream stream(result);
  if (llvm::verifyModule(module, &stream))
    throw std::logic_error("the reference lowering is at fault: " + result);
  for (llvm::Function& function : module) {
    if (function.isDeclaration())
      continue;
    llvm::EliminateUnreachableBlocks(function);
    if (stressSeed)
      addStress(function, *stressSeed);
    promoteVariables(function, stressSeed.has_value());
    tidy(function);
    if (!stressSeed || core::hashText(function.getName().str().c_str(), *stressSeed) % 8 != 0)
      putDominatorsFirst(function);
  }
  for (llvm::Function& function : llvm::make_early_inc_range(module))
    if (function.isDeclaration() && function.use_empty())
      function.eraseFromParent();
  if (llvm::verifyModule(module, &stream))
    throw std::logic_error("the reshaping of the reference lowering is at fault: " + result);
  module.print(stream, nullptr);
  return result;
}

} // namespace unwindle::ir
