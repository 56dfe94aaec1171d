#pragma once

#include "oracle/case.h"
#include "oracle/frontend/clang.h"

namespace unwindle::syntax {

/// Parses the source, and hands over its tree.
void inspect(const Source& source, const Profile& profile,
             llvm::function_ref<void(clang::ASTContext&)> use);

/// Whether a path may start at this definition.
bool looksLikeEntry(const clang::FunctionDecl* function);

} // namespace unwindle::syntax
