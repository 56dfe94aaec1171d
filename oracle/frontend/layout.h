// Questions about the bytes and the names of types.
#pragma once

#include "oracle/frontend/ast.h"

namespace unwindle::frontend {

/// Whether the ABI leaves no doubt about its size, its alignment and the places of its parts.
bool hasPlainLayout(const Ast& ast, QualType type);

/// The offsets and sizes of the holes in an object's data.
std::vector<std::pair<uint32_t, uint32_t>> paddingOf(const Ast& ast, QualType type);
/// Whether the case's own code has any way to look at such a hole.
bool mayReadPadding(const Ast& ast);

/// Whether it can be named at the end of the file: no part of it is local, or lacks a name.
bool isNameable(QualType type);
bool isNameable(const NamedDecl* declaration);

} // namespace unwindle::frontend
