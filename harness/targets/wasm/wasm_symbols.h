#pragma once

#include "harness/targets/symbols.h"

namespace unwindle::targets {

/// The environment's symbols for WebAssembly, as LLVM IR. A function there has an exact type, so
/// each stub and entry gets code of its own to move its arguments to or from a `plan::Registers`.
std::string wasmEnvironment(const core::Program& program, const Tables& tables,
                            const Extras& extras);

/// The functions that the environment refers to, and that neither it nor the case defines.
SymbolSet wasmAbsentees(const core::Program& program, const Extras& extras);

} // namespace unwindle::targets
