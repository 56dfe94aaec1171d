#pragma once

#include "oracle/core/program.h"

#include <string>

namespace unwindle::core::text {

/// The text form, which docs/core-format.md describes. `parse` gives a valid program back exactly.
/// An invalid one prints too, with `?` before each id that is out of range.
std::string print(const Program& program);

} // namespace unwindle::core::text
