#pragma once

#include "oracle/core/shared_memory.h"
#include "oracle/core/statement.h"

#include <span>
#include <string_view>

namespace unwindle::core {

struct PrimitiveInfo {
  Primitive primitive;
  std::string_view name;
  std::vector<Type> parameters;
  std::optional<Type> result = {};
  bool variadic = false;
};

std::span<const PrimitiveInfo> allPrimitives();
const PrimitiveInfo& describe(Primitive primitive);

/// Where a block of memory came from. It must be given back the same way.
enum class Origin : uint8_t {
  Static,
  Automatic,
  New,
  NewArray,
  Malloc,
  OmittedNew, ///< Stands in for a call of a replaceable allocation function.
  Exception,
  Environment,
  EnvironmentStatic, ///< An undefined variable, or what one points to. It may be deleted.
  ExceptionRecord,   ///< What a filter is shown.
  CoroutineState,    ///< From the library's `operator new`, or from no allocation at all.
};

constexpr HeapFamily familyOf(Origin origin) {
  switch (origin) {
  case Origin::New:
  case Origin::CoroutineState: return HeapFamily::New;
  case Origin::NewArray: return HeapFamily::NewArray;
  case Origin::Malloc: return HeapFamily::Malloc;
  default: return HeapFamily::None;
  }
}

/// The result of `memcmp` has any magnitude. This one stands for all those that are not tried, and
/// the machine notices a use of it that goes beyond its sign.
constexpr Value anyMagnitude = 0x2b5a17c3;
constexpr bool hasAnyMagnitude(Value value) {
  return value == anyMagnitude || value == -anyMagnitude;
}

/// The streams of `print` and `write`, numbered like their file descriptors.
constexpr Value standardOutput = 1;
constexpr Value standardError = 2;

} // namespace unwindle::core
