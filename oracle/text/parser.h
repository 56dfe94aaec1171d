#pragma once

#include "oracle/core/program.h"

#include <string_view>

namespace unwindle::core::text {

/// Reads the text form, which docs/core-format.md describes, and validates the program.
/// Throws InputError: "file:line:column: message".
Program parse(std::string_view text, std::string_view fileName);

} // namespace unwindle::core::text
