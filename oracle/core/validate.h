#pragma once

// What makes a program well formed. Whatever runs, proves or lowers a valid program needs no checks
// of its own on ids, types or structure.

#include "oracle/core/program.h"

namespace unwindle::core {

constexpr uint32_t maxObjectSize = (1U << 24) - 1;
/// Of blocks inside a function's body. Code that walks a valid program may recurse.
constexpr uint32_t maxNesting = 1000;
/// Of scopes, cleanups and labels. Their ids may have gaps, and still index a vector.
constexpr uint32_t maxLocalId = (1U << 20) - 1;

/// A row of one of the program's tables, or its `startup`.
struct Declaration {
  enum class Kind : uint8_t { Shape, Type, Global, Function, Entry, Startup, Driver, Allocator };
  Kind kind = Kind::Startup;
  uint32_t index = 0;
  auto operator<=>(const Declaration&) const = default;
};

struct Problem {
  std::string message;
  std::optional<FunctionId> function; ///< If the problem is in one.
  Location location;                  ///< Of the statement or entry at fault.
  Declaration declaration;
};

/// The first problem, if there is one.
std::optional<Problem> validate(const Program& program);

/// What a call passes and gets back.
struct FunctionType {
  std::vector<Type> parameters;
  std::optional<Type> result;
  bool operator==(const FunctionType&) const = default;
};

FunctionType typeOf(const Function& function);
/// The type that a stub or entry with this signature has.
FunctionType typeOf(const Signature& signature);

} // namespace unwindle::core
