#pragma once

#include "lowering/smt/term.h"

#include <string>

namespace unwindle::smt {

/// Declarations and assertions in SMT-LIB which say that all the conditions hold. Variables are
/// named `v0`, `v1` and so on in the order of `variables`, which this fills, so questions that
/// differ only in their variables have one text.
std::string toSmtLib(const Terms& terms, llvm::ArrayRef<Term> conditions,
                     llvm::SmallVectorImpl<Term>& variables);

} // namespace unwindle::smt
