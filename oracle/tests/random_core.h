#pragma once

#include "oracle/core/program.h"

namespace unwindle::core {

/// A valid program that means nothing. Over many seeds, every node and field takes many values.
Program randomProgram(uint64_t seed);

} // namespace unwindle::core
