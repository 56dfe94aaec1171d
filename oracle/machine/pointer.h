#pragma once

#include "oracle/core/scalar.h"

namespace unwindle::machine {

using core::Value;

enum class Space : uint8_t { Null, Constant, Heap, Stack, Function };

/// A block and an offset, packed into a `Value`. A block's number is used again with a new
/// generation, which is how a dangling pointer is recognised.
struct Pointer {
  static constexpr uint32_t offsetLimit = 1U << 24;
  static constexpr uint32_t blockLimit = 1U << 18;
  static constexpr uint32_t generationLimit = 1U << 19;

  Value bits = 0;

  static constexpr Pointer to(Space space, uint32_t block, uint32_t generation = 0) {
    return {static_cast<Value>(space) << 61 | Value{generation} << 42 | Value{block} << 24};
  }
  constexpr Space space() const { return static_cast<Space>(bits >> 61); }
  constexpr uint32_t generation() const { return (bits >> 42) % generationLimit; }
  constexpr uint32_t block() const { return (bits >> 24) % blockLimit; }
  constexpr uint32_t offset() const { return bits % offsetLimit; }
  constexpr bool isNull() const { return bits == 0; }
  constexpr Pointer base() const { return {bits - offset()}; }
  constexpr Pointer withoutGeneration() const { return to(space(), block()) + offset(); }
  /// Unchecked, for offsets that are known to be inside the block.
  constexpr Pointer operator+(int64_t bytes) const { return {bits + static_cast<Value>(bytes)}; }
  constexpr bool operator==(const Pointer&) const = default;
};

} // namespace unwindle::machine
