#pragma once

#include "lowering/proof/runner.h"

namespace llvm {
class Module;
}

namespace unwindle::proof {

/// How the left side uses its latitude. Any way is sound. The right one lets a proof succeed.
struct Options {
  /// What to try first at each `choose` that has been met.
  llvm::DenseMap<machine::Point, uint32_t> preferred;
  bool reversesOrder = false;
  /// What a right side in the core language has chosen since the last event. The left copies it.
  llvm::SmallVector<std::pair<core::Latitude, uint32_t>> chosenOnRight;
  size_t copied = 0;
};

/// One side of a proof. It serves one thread.
class Program {
public:
  Program() = default;
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  virtual ~Program() = default;

  /// Runs the function that has the symbol of the interface's entry.
  virtual std::unique_ptr<Runner> runner(PathContext& pathContext, Side which,
                                         const core::Entry& entry, Options& options) = 0;
  /// Null for LLVM IR.
  virtual const machine::Code* coreCode() const { return nullptr; }
  virtual const llvm::Module* irModule() const { return nullptr; }
};

} // namespace unwindle::proof
