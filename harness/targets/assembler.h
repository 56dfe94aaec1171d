#pragma once

#include "oracle/core/platform.h"

#include <string>

namespace unwindle::targets {

/// The bytes of an object file, made in this process by LLVM's assembler.
std::string assemble(const std::string& text, core::Platform platform);

/// The same for WebAssembly, from LLVM IR.
std::string compileForWasm(const std::string& text);

/// An `asm` label can make a symbol of any bytes, and it must stay one name.
std::string inQuotes(std::string_view symbol);

} // namespace unwindle::targets
