#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace llvm {
class Function;
} // namespace llvm

namespace unwindle::ir {

/// Finishes the text that the reference lowering writes, in which every register is a variable.
/// With a seed it also adds stress. Throws `std::logic_error` unless both texts pass the verifier.
std::string reshape(const std::string& text, std::optional<uint64_t> stressSeed);

/// Gives such a function shapes that no front end emits, and leaves its meaning as it is.
void addStress(llvm::Function& function, uint64_t seed);

} // namespace unwindle::ir
