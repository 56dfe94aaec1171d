#pragma once

// What other tools write about a file: lit's RUN lines, DejaGnu's directives, and the script
// beside one of Clang's crash reproducers.

#include "lowering/driver/flags.h"

namespace unwindle::driver {

struct Directives {
  /// Of the language, macros, exceptions and the ABI. Each is one that a case may set.
  Flags flags = {};
  /// Set if the test is not of generated code.
  std::string whyPassedOver = {};
};

/// Of several RUN lines, the first that has exceptions counts, and of those the first for x86-64.
Directives directivesOf(const Source& test);

struct Reproducer {
  Source source;      ///< With a `// flags:` line at its end.
  Flags leftOut = {}; ///< The flags that may matter, and that a case may not set.
};

/// Reads a file. For either file of a crash reproducer, that is the source with the script's flags.
Reproducer readWithScript(const std::string& path);

} // namespace unwindle::driver
