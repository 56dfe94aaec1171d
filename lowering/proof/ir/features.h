// What a proof makes of each attribute, kind of metadata and operand bundle of the LangRef.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>

namespace llvm {
class Attribute;
class Function;
} // namespace llvm

namespace unwindle::proof {

enum class Treatment : uint8_t {
  Modelled,   ///< The interpreter acts on it.
  Harmless,   ///< It changes no behaviour.
  Convention, ///< It says how a value is passed, so two sides must agree on it.
  Kept,       ///< A promise that is not followed, and that our environment never breaks.
  Promise,    ///< One that it may break.
  Refused,
};

llvm::StringRef nameOf(const llvm::Attribute& attribute);
Treatment treatmentOfAttribute(llvm::StringRef name);
Treatment treatmentOfMetadata(llvm::StringRef name);
Treatment treatmentOfBundle(llvm::StringRef name);

/// The first thing in the function, or on its calls, that is refused.
std::optional<std::string> refusalOf(const llvm::Function& function);

} // namespace unwindle::proof
