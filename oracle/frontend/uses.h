#pragma once

// Which of a case's declarations an entry depends on.

#include "oracle/frontend/ast.h"

#include <llvm/ADT/DenseSet.h>

namespace unwindle::frontend {

/// Canonical declarations.
using Uses = llvm::DenseSet<const Decl*>;

/// The given ones, with their templates, and all the types and variables that they name.
Uses usesOf(llvm::ArrayRef<const Decl*> declarations);
Uses usesOf(const Stmt* code);

/// The function, class or global variable whose text holds the place. Null if there is none.
const Decl* declarationAround(const Ast& ast, SourceLocation location);

} // namespace unwindle::frontend
