#pragma once

// Constants are written for the type at which they are used. An indirect call gives its arguments
// none, and there the spelling alone decides.

#include "oracle/core/scalar.h"

#include <optional>
#include <string>
#include <string_view>

namespace unwindle::core::text {

/// Gives `raw(BITS)` for what no literal of the type means.
std::string spellConstant(Value value, std::optional<Type> type);

/// The value of a literal, if the type has it.
std::optional<Value> readLiteral(std::string_view literal, std::optional<Type> type);

} // namespace unwindle::core::text
