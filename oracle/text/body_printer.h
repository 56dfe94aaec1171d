#pragma once

#include "oracle/text/printed_names.h"

namespace unwindle::core::text {

/// The lines between a function's braces.
std::string printBody(const Program& program, const ProgramNames& names, const Function& function);

/// An operand that stands outside any function.
std::string printAddress(const ProgramNames& names, const Operand& operand);

// Each of these is empty for the default, and otherwise starts with a space.
std::string printLocation(Location location);
std::string printLayout(uint32_t size, uint32_t alignment, size_t defaultSize = 0);

} // namespace unwindle::core::text
