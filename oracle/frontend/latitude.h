#pragma once

// Constructs that the translation gives one meaning, where a right compiler may give them another.

#include <clang/AST/ASTContext.h>

namespace unwindle::frontend {

/// What the node is, if it is such a construct.
std::optional<std::string> latitudeIn(const clang::Stmt& node, const clang::ASTContext& context);
std::optional<std::string> latitudeIn(const clang::Decl& declaration);

} // namespace unwindle::frontend
