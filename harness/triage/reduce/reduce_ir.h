#pragma once

#include "lowering/driver/compiler.h"

namespace unwindle::triage {

/// Has llvm-reduce shrink IR on which a compiler crashes with these messages. The result passes the
/// verifier, and crashes in the same place. It is the IR as it was if nothing better is found.
std::string reduceCrash(const Source& ir, const driver::Toolchain& toolchain,
                        std::string_view messages);

} // namespace unwindle::triage
