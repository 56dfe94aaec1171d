#pragma once

// The files and settings that decide what a compiler command makes.

#include "lowering/driver/compiler.h"

namespace unwindle::driver {

/// Its programs, with the assembler and the linker; the libraries of LLVM and binutils that they
/// load; and the plugins, forced includes, response and configuration files that it names.
std::vector<std::string> filesOfCommand(const std::string& command);

/// The options that reach its front end, be they from its words, a wrapper or the environment.
std::string settingsOf(const Compiler& compiler);

/// Whether a wrapper gives the driver flags that are not among the command's words.
bool hidesFlags(const Compiler& compiler);

/// Those whose text it reads as it compiles the case.
std::vector<std::string> headersReadFor(const Source& source, const Toolchain& toolchain);

/// The files of its command and its baseline's, and the headers of a case.
std::vector<std::string> filesReadFor(const Source& source, const Compiler& compiler);

} // namespace unwindle::driver
