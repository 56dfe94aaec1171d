#pragma once

#include "oracle/case.h"
#include "oracle/frontend/clang.h"

namespace unwindle::frontend {

/// Parses the source, hands over its tree, and gives the offsets of its errors.
std::vector<size_t> inspect(const Source& source, const Profile& profile,
                            llvm::function_ref<void(clang::ASTContext&)> use);

/// Whether a path may start at this definition.
bool looksLikeEntry(const clang::FunctionDecl* function);

} // namespace unwindle::frontend
