#pragma once

#include "oracle/core/program.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace unwindle::targets {

/// The assembly of the tables that Microsoft's runtime needs for each type that the environment
/// throws. `symbolOf` names a copy constructor.
std::string throwInfo(const core::Program& program,
                      llvm::function_ref<std::string(core::FunctionId)> symbolOf);

std::string throwInfoLabel(core::TypeId type);

} // namespace unwindle::targets
