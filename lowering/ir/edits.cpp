#include "lowering/ir/edits.h"

#include "lowering/ir/module.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

namespace unwindle::ir {

namespace {

using Edits = std::vector<std::function<void()>>;

void dropBodies(llvm::Module& module, Edits& edits) {
  for (llvm::Function& function : module)
    if (!function.isDeclaration())
      edits.emplace_back([&] {
        function.deleteBody();
        function.setComdat(nullptr);
      });
}

void dropEdges(llvm::Instruction& instruction, Edits& edits) {
  if (llvm::isa<llvm::InvokeInst>(instruction))
    edits.emplace_back([&] { llvm::removeUnwindEdge(instruction.getParent()); });
  if (const auto* branch = llvm::dyn_cast<llvm::BranchInst>(&instruction);
      llvm::isa<llvm::SwitchInst>(instruction) || (branch && branch->isConditional()))
    for (uint64_t value : {0, 1})
      edits.emplace_back([&, value] {
        instruction.setOperand(0,
                               llvm::ConstantInt::get(instruction.getOperand(0)->getType(), value));
        llvm::ConstantFoldTerminator(instruction.getParent());
      });
}

void dropInstruction(llvm::Instruction& instruction, Edits& edits) {
  if (!instruction.isTerminator() && !instruction.isEHPad())
    edits.emplace_back([&] {
      if (!instruction.use_empty())
        instruction.replaceAllUsesWith(llvm::Constant::getNullValue(instruction.getType()));
      instruction.eraseFromParent();
    });
}

void sweep(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (function.isDeclaration())
      continue;
    llvm::EliminateUnreachableBlocks(function);
    for (llvm::BasicBlock& block : llvm::make_early_inc_range(function))
      llvm::MergeBlockIntoPredecessor(&block);
  }
  for (llvm::GlobalValue& symbol : llvm::make_early_inc_range(module.global_values()))
    if (symbol.use_empty() && (symbol.isDeclaration() || symbol.isDiscardableIfUnused()))
      symbol.eraseFromParent();
}

} // namespace

std::optional<std::string> afterEdit(const Source& source, size_t nth) {
  auto read = Module::read(source);
  auto* module = std::get_if<Module>(&read);
  if (!module)
    return std::nullopt;
  Edits edits;
  dropBodies(module->get(), edits);
  for (auto propose : {dropEdges, dropInstruction})
    for (llvm::Function& function : module->get())
      for (llvm::BasicBlock& block : function)
        for (llvm::Instruction& instruction : llvm::reverse(block))
          propose(instruction, edits);
  if (nth >= edits.size())
    return std::nullopt;
  edits[nth]();
  sweep(module->get());
  module->get().setModuleIdentifier("");
  std::string text;
  llvm::raw_string_ostream stream(text);
  module->get().print(stream, nullptr);
  return text;
}

} // namespace unwindle::ir
