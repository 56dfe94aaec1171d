#include "lowering/ir/pad_counts.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace unwindle::ir {

std::optional<PadCounts> padCountsOf(const Module& module, const std::string& symbol) {
  const auto* global = module.get().getNamedValue(symbol);
  const auto* function =
      global ? llvm::dyn_cast<llvm::Function>(global->stripPointerCastsAndAliases()) : nullptr;
  if (!function || function->isDeclaration())
    return std::nullopt;
  PadCounts padCounts;
  for (const llvm::Instruction& instruction : llvm::instructions(*function)) {
    padCounts.pads += instruction.isEHPad() && !llvm::isa<llvm::CatchPadInst>(instruction) ? 1 : 0;
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    if (!call || !llvm::isa<llvm::GlobalValue>(call->getCalledOperand()))
      continue;
    const auto* variable =
        call->arg_empty() ? nullptr : llvm::dyn_cast<llvm::AllocaInst>(call->getArgOperand(0));
    // The reference lowering marks its own names.
    llvm::StringRef callee = call->getCalledOperand()->getName();
    callee.consume_front("core.");
    ++padCounts.calls[llvm::demangle(callee)]
                     [variable ? variable->getName().split(".slot").first.str() : ""];
  }
  return padCounts;
}

} // namespace unwindle::ir
