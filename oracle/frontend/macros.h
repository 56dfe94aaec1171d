// Which compiler's macros a case sees. The system's headers need those of the Clang that reads
// them, and the case's own files get those of the compiler under test.
#pragma once

#include "oracle/frontend/assumed.h"

namespace clang {
class Preprocessor;
}

namespace unwindle::frontend {

/// Adds to `assumed` each use of a macro whose value for that compiler is not known.
void useMacrosOf(const Profile& profile, Preprocessor& preprocessor, std::vector<Assumed>& assumed);

} // namespace unwindle::frontend
