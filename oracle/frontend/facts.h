// What the translation takes from Clang where the standard, or the ABI, leaves a compiler its own
// answer. Each fact comes with a test that asks another compiler for it.
#pragma once

#include "oracle/frontend/assumed.h"

namespace unwindle::frontend {

/// The constants and layouts in the case's own code.
std::vector<Assumed> factsIn(const Ast& ast);
/// The traits that a template of the library may ask of the case's classes among its arguments.
std::vector<Assumed> traitsGivenTo(const Ast& ast, const FunctionDecl* libraryFunction);
/// How a class goes to or from the environment, unless every compiler passes it alike.
std::optional<Assumed> passingOf(const Ast& ast, QualType type);

} // namespace unwindle::frontend
