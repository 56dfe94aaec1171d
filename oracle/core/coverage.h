#pragma once

// Coverage of the semantics: which kinds of cleanup really ran, on which exits, from where.

#include "oracle/core/rules.h"

#include <array>
#include <compare>
#include <vector>

namespace unwindle::core {

enum class Departure : uint8_t {
  ScopeEnd,
  Jump,
  JumpBack,
  Return,
  Exception,
  DestructorThrows, ///< An exception that has replaced another exit.
  Structured,
  Terminate,
  Destroy, ///< Of a suspended coroutine.
};
inline constexpr std::array<std::string_view, 9> departureNames{
    "scope-end",         "jump",       "jump-back", "return", "exception",
    "destructor-throws", "structured", "terminate", "destroy"};

/// The innermost construct around a registration.
enum class Construct : uint8_t {
  Function,
  Branch,
  Conditional, ///< A branch that the cleanup outlives, as under `?:` or `&&`.
  Loop,
  Operand, ///< One of several whose order is open.
  Try,
  Handler,
  Guarded,
  Cleanup,
  Noexcept,
};
inline constexpr std::array<std::string_view, 10> constructNames{
    "function", "branch",  "conditional", "loop",    "operand",
    "try",      "handler", "__try",       "cleanup", "noexcept"};

struct Situation {
  core::Rule cleanup;
  Departure exit;
  Construct construct;
  auto operator<=>(const Situation&) const = default;
};

/// The situations that are not among these, though each two of their parts have met there. Most
/// others cannot occur, such as a half-built object at the end of a scope.
std::vector<Situation> gapsIn(std::span<const Situation> covered);

} // namespace unwindle::core
