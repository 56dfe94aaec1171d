#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace unwindle::ir {

/// Finishes and prints what the reference lowering builds, in which every register is a variable.
/// With a seed it also adds stress. Throws `std::logic_error` unless it passes the verifier.
std::string reshape(llvm::Module& module, std::optional<uint64_t> stressSeed);

/// Gives such a function shapes that no front end emits, and leaves its meaning as it is.
void addStress(llvm::Function& function, uint64_t seed);

} // namespace unwindle::ir
