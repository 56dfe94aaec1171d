#pragma once

#include "lowering/driver/compiler.h"

namespace unwindle::driver {

/// What a compiler said as it died, without paths, line numbers or addresses.
struct Crash {
  std::string assertion;    ///< Or the fatal error. Empty if there is only a signal.
  bool isAssertion = false; ///< Its text is then free of the case's own names.
  std::string activity;     ///< Such as "LLVM IR generation", "Optimizer" or "Code generation".
  std::string pass;
  std::vector<std::string> frames; ///< The compiler's own top functions, innermost first.
};
Crash readCrash(std::string_view messages);

/// What a failed run of a compiler or linker means. It goes by how the process ended, and by the
/// tool's own words: never by the name of the `source`, nor by what a message quotes of it.
Failure classify(const system::Outcome& outcome, std::string_view source = {});

} // namespace unwindle::driver
