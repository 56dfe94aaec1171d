#pragma once

#include "harness/targets/object_file.h"
#include "oracle/core/program.h"

namespace unwindle::targets {

/// What the runtime finds by number.
struct Tables {
  std::vector<core::FunctionId> stubs;
  std::vector<core::Operand> addresses;
};

/// What one link needs beside the program's own environment.
struct Extras {
  SymbolSet defined = {}; ///< By the case's object file, whose own definitions win.
  /// Each ends the path that calls it, with no verdict.
  SymbolSet placeholders = {};
  /// Functions of the C library. The case's calls go to `__wrap_NAME`, which is a placeholder.
  SymbolSet unmodelled = {};
  /// Each symbol, and the function that it leads to.
  std::map<std::string, std::string> aliases = {};
  /// Each `__imp_` symbol points to the symbol after that prefix.
  SymbolSet imports = {};
  /// The object file is not known, so the linker must let its definitions win.
  bool yieldsToCase = false;
  uint64_t stamp = 0; ///< As in the plan.
};

constexpr std::string_view importPrefix = "__imp_";

/// An object file that defines the environment's symbols.
std::string environmentObject(const core::Program& program, const Tables& tables,
                              const Extras& extras);

} // namespace unwindle::targets
