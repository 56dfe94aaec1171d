#pragma once

// The native runtime includes this file too, so it needs nothing from the C++ library.

#include <cstdint>

namespace unwindle::convention {

/// Where a calling convention puts eight bytes.
struct ArgumentLocation {
  enum class Kind : uint8_t { Nowhere, Integer, Vector, Stack };
  Kind kind = Kind::Nowhere;
  uint32_t index = 0; ///< Of the register, or of the byte on the stack.
};

} // namespace unwindle::convention
