#pragma once

#include "generators/random/expressions.h"

namespace unwindle::random {

/// Where statements go, and how many.
struct StatementContext {
  unsigned size = 0; ///< Counted at all depths.
  unsigned depth = 0;
  bool canBreak = false;
  bool canContinue = false;
  bool inHandler = false;
  bool canLeave = false;  ///< In a `__try` block.
  bool inExcept = false;  ///< In an `__except` block.
  bool inFinally = false; ///< In a `__finally` block.
  bool isSealed = false;  ///< No jump may leave the innermost `__finally` block.

  /// The place inside a compound statement that stands here. It takes some of the room.
  StatementContext inside(Random& random) const;

  /// Takes about one `parts`th of the room away, for one branch.
  StatementContext split(Random& random, unsigned parts);
};

using StatementProduction = Production<bool, StatementContext>;

/// Writes statements into the open block. Their variables stay in scope.
void statements(Body& body, StatementContext place);
/// The same, for the whole of a block.
void block(Body& body, StatementContext place);
/// A block that runs only on some paths, so it may end in a jump and leave nothing dead.
void branch(Body& body, StatementContext place);

/// Shows a number in an event that cannot throw.
void note(Body& body, const std::string& value);
/// The same for any count of numbers and reals.
void report(Body& body, std::span<const Variable> shown);

// Declarations. Each returns its text, without the semicolon, and brings its variable into scope.
std::string numberDeclaration(Body& body);
std::string objectDeclaration(Body& body, const Class& type);
std::string anyDeclaration(Body& body);
/// One that can be the condition of an `if` or a loop.
std::string conditionDeclaration(Body& body);

// The productions of `statements`.
bool heapObject(Body& body, StatementContext place);
bool placedObject(Body& body, StatementContext place);
bool nestedBlock(Body& body, StatementContext place);
bool resultBlock(Body& body, StatementContext place);
bool ifStatement(Body& body, StatementContext place);
bool switchStatement(Body& body, StatementContext place);
bool forLoop(Body& body, StatementContext place);
bool whileLoop(Body& body, StatementContext place);
bool doLoop(Body& body, StatementContext place);
bool rangeLoop(Body& body, StatementContext place);
bool tryStatement(Body& body, StatementContext place);
bool deferredException(Body& body, StatementContext place);
bool setTerminate(Body& body, StatementContext place);
bool conditionalJump(Body& body, StatementContext place);
bool backwardGoto(Body& body, StatementContext place);

/// Writes a statement that only the MSVC target has, or declines.
bool structuredStatement(Body& body, StatementContext place);

/// Leaves the innermost block, which must not be the function's own.
void jump(Body& body, StatementContext place);
void returnStatement(Body& body);
/// Ends the block of a function-try-block, and writes its handler. One that does not return throws.
void functionHandler(Body& body, bool returns);
/// Statements that let no exception out.
void sealedStatements(Body& body, StatementContext place);

} // namespace unwindle::random
