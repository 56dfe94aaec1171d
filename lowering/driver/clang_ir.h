#pragma once

// ClangIR, as a compiler under test.

#include "lowering/driver/flags.h"

namespace unwindle::driver {

/// Throws `InputError` if the command asks for ClangIR, and the compiler does not use it. A Clang
/// that was built without takes the flag in silence, and would pass for it.
void requireClangIrIfAsked(const Flags& command);

/// The first feature that ClangIR, or one of its passes, says that it lacks.
std::optional<std::string> unimplementedFeatureIn(std::string_view messages);

} // namespace unwindle::driver
