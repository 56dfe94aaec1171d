#pragma once

#include "oracle/case.h"
#include "oracle/frontend/ast.h"

namespace unwindle::frontend {

/// An assumption whose entries are not known yet.
struct Assumed {
  Assumption assumption;
  /// It concerns the declaration that holds this place, or else the whole file.
  SourceLocation location = {};
  const Decl* owner = nullptr; ///< That declaration, if it is known.
};

} // namespace unwindle::frontend
