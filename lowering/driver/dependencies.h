#pragma once

// The files that decide what a compiler command makes.

#include "lowering/driver/compiler.h"

namespace unwindle::driver {

/// Its programs, with the assembler and the linker; the libraries of LLVM and binutils that they
/// load; and the plugins, forced includes, response and configuration files that it names.
std::vector<std::string> filesOfCommand(const std::string& command);

/// Those, and the headers of a case.
std::vector<std::string> filesReadFor(const Source& source, const Compiler& compiler);

} // namespace unwindle::driver
