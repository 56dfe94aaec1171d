#pragma once

// What can be put around, before or in the place of a piece of code. In a pattern's text:
//
//   HOLE    the piece; all but the last are copies    TAG     a fresh number
//   TYPE    its type                                  VALUE   a number variable in scope, or 0
//   NAME    the variable that it initialises          @name   something from the prelude

#include "generators/random/random_case.h"

#include <span>
#include <string_view>

namespace unwindle::mutation {

/// What a place allows, and what a pattern needs.
enum Trait : unsigned {
  Objects = 1 << 0,    ///< It is C++, in a function with no `__try`.
  Exceptions = 1 << 1, ///< The same, and it may throw.
  ThrowingDestructors = 1 << 2,
  Structured = 1 << 3, ///< It may use `__try`.
  /// The program may do something else than before, even if nothing throws.
  NewCourse = 1 << 4,
  CanLeave = 1 << 5, ///< It is in no `__finally` block.
  InLoop = 1 << 6,
  InHandler = 1 << 7,
  ReturnsNothing = 1 << 8,
  HasNoJumpOut = 1 << 9,
  OfClass = 1 << 10,
};

/// What the options allow in C++ code whose course must stay the same.
unsigned traitsOf(const random::CaseOptions& options);

struct Pattern {
  unsigned weight;
  unsigned needs;
  std::string_view text;
};
using Patterns = std::span<const Pattern>;

/// Statements that declare nothing.
extern const Patterns insertions;
/// Declarations, which last for the rest of their block.
extern const Patterns guards;
/// Statements around statements.
extern const Patterns wrappings;
/// Expressions around an expression.
extern const Patterns operands;
/// Declarations of NAME, each with its initialiser in another context.
extern const Patterns contexts;

/// The declarations that the patterns need.
std::string_view preludeFor(bool isC);

} // namespace unwindle::mutation
