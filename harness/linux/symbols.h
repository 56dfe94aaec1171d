#pragma once

#include "oracle/core/program.h"

namespace unwindle::harness {

/// An object file that defines the environment's symbols. The runtime knows a stub by its place in
/// `stubs`, and finds `addresses` in a table.
std::string environmentObject(const core::Program& program,
                              const std::vector<core::FunctionId>& stubs,
                              const std::vector<core::Operand>& addresses);

/// An object file in which each symbol ends the path that calls it, with no verdict.
std::string placeholderObject(const std::vector<std::string>& symbols);

/// The symbols that an object file uses and does not define.
std::vector<std::string> undefinedSymbols(const std::string& objectPath);

} // namespace unwindle::harness
