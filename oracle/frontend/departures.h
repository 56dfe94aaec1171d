#pragma once

// The members of closures are Clang's. In this place the standard has others.

#include "oracle/frontend/ast.h"

namespace unwindle::frontend {

/// [expr.prim.lambda.capture]: what a discarded statement or a `typeid` names is captured too.
bool mayLackCapture(const LambdaExpr* lambda);

} // namespace unwindle::frontend
