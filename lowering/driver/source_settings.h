#pragma once

// What the compiler may have read in a case, and the oracle not: a pragma or an attribute that does
// what a flag would, or a header that has changed.

#include "lowering/driver/compiler.h"

namespace unwindle::driver {

/// Why a wrong result on this case need not be the compiler's fault, be it for that or for the
/// command. The oracle read the case after `start`. It may run the compiler, so it is for a blame
/// only.
std::optional<std::string> excuseOn(const Source& source, const Compiler& compiler,
                                    std::filesystem::file_time_type start);

} // namespace unwindle::driver
