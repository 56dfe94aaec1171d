#pragma once

// Faults that a compiler might make, planted in LLVM IR.

#include <random>
#include <span>
#include <string_view>

namespace llvm {
class Function;
}

namespace unwindle::harness {

struct IrFault {
  std::string_view name;
  /// False if the function has no place for it. It may leave the function invalid.
  bool (*plant)(llvm::Function& function, std::mt19937& random);
};

std::span<const IrFault> allIrFaults();

/// Replaces the function by a valid one with the fault, if one of a few tries gives that.
bool plantIn(llvm::Function& function, const IrFault& fault, std::mt19937& random);

} // namespace unwindle::harness
