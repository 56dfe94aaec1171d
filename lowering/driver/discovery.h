#pragma once

#include "lowering/driver/compiler.h"
#include "lowering/driver/flags.h"
#include "lowering/system/process.h"

namespace unwindle::driver {

struct Installed {
  std::string program;
  Family family;
  unsigned majorVersion;
};

/// Each `g++` and `clang++` on the PATH once, Clang first, and the newest of a family first.
std::vector<Installed> findCompilers();

/// The newest Clang and GCC, at -O0 and -O2. Throws `InputError` if there is neither.
std::vector<std::string> defaultCommands();

/// The path of a program of the LLVM that we are built with.
std::string llvmTool(std::string_view name);

/// Runs a command that only asks a compiler about itself.
system::Outcome runBriefly(const Flags& command);

} // namespace unwindle::driver
