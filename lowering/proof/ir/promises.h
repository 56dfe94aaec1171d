// Two modules, as far as the interpreter does not follow them. A promise of the left side is
// assumed, so a path that may break it refutes nothing. One that the right side adds must be
// evident.
#pragma once

#include "lowering/proof/interface.h"

namespace llvm {
class Module;
}

namespace unwindle::proof {

/// Why a verdict may not be given. Each is empty if it may.
struct Doubts {
  std::string ofProof;
  std::string ofRefutation;
  /// If not, the two sides need not mean the same one where an allocation fails.
  bool hasSameAllocations = true;
};

/// For what the entry can reach. `right` is null if that side is in the core language.
Doubts doubtsBetween(const llvm::Module& left, const llvm::Module* right,
                     const Interface& interface, const core::Entry& entry);

/// Why a module is not proved against a case, which promises nothing. It is empty if it may be.
std::string unprovedPromiseOf(const llvm::Module& module, const Interface& interface,
                              const core::Entry& entry);

} // namespace unwindle::proof
