#pragma once

#include "lowering/proof/ir/body.h"
#include "lowering/proof/program.h"

namespace llvm {
class GlobalValue;
class Module;
} // namespace llvm

namespace unwindle::proof {

class IrProgram final : public Program {
public:
  /// The module, which has passed LLVM's verifier, and the interface must outlive this.
  IrProgram(const llvm::Module& module, const Interface& interface);

  std::unique_ptr<Runner> runner(PathContext& pathContext, Side which, const core::Entry& entry,
                                 Options& options) override;
  const llvm::Module* irModule() const override { return &module; }

  /// Of a function that the module defines.
  Body& bodyAt(Block function);

  const llvm::Module& module;
  // Its functions and variables under the names that both sides use, and back.
  llvm::DenseMap<const llvm::GlobalValue*, Block> blocks;
  llvm::DenseMap<Block, const llvm::GlobalValue*> symbols;
  std::vector<Block> startups;
  std::vector<Block> mutableGlobals;
  bool isAsynchronous; ///< It was compiled as with /EHa.

private:
  llvm::DenseMap<Block, std::unique_ptr<Body>> bodies;
};

} // namespace unwindle::proof
