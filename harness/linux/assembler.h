#pragma once

#include <string>

namespace unwindle::harness {

/// The bytes of an ELF object for x86-64, made in this process by LLVM's assembler.
std::string assemble(const std::string& text);

} // namespace unwindle::harness
