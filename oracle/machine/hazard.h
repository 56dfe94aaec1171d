#pragma once

#include <cstdint>

namespace unwindle::machine {

/// Something that a Windows runtime does, not the compiler, and that some runtimes get wrong.
enum class Hazard : uint8_t {
  ExceptInsideFinally,
  ThrowDuringUnwinding,
  CatchCopyThrows,
  RethrowOfNothing,
  ExceptTakesObject,
  CodeInHandler,
  RethrowOrder,
  NestedFlag,
  UncaughtCount,
  Count
};

/// A set, with one bit for each.
using Hazards = uint32_t;

constexpr Hazards bitOf(Hazard hazard) { return Hazards{1} << static_cast<unsigned>(hazard); }

} // namespace unwindle::machine
