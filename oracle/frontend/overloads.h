#pragma once

// Overload resolution is Clang's. In these places a defect report has changed it, and a compiler
// may still follow the standard as it was published.

#include "oracle/frontend/ast.h"

namespace unwindle::frontend {

enum class Mover : uint8_t { Return, Throw };

/// Whether the operand is moved from only by the rules of P1825, in a standard before C++20.
bool isDisputedMove(const ASTContext& context, const Expr* operand, Mover mover);
/// One operand is an lvalue of a class and the other an xvalue, which may or may not be moved from.
bool hasDisputedConversion(const AbstractConditionalOperator* node);
/// CWG2137: braces around one object of the class choose a constructor that takes a list.
bool isDisputedList(const CXXConstructExpr* node);

} // namespace unwindle::frontend
