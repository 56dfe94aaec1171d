#pragma once

// What a compiler's driver says that it will do with a command. Flags have many spellings, and come
// from files and wrappers too. The options that reach the front end have one.

#include "lowering/driver/flags.h"

#include <llvm/ADT/StringRef.h>

namespace unwindle::driver {

struct Option {
  std::string name;       ///< With a value that is joined to it.
  std::string value = {}; ///< If it is a word of its own.

  std::string text() const { return value.empty() ? name : name + " " + value; }
  bool operator==(const Option&) const = default;
};
using Options = std::vector<Option>;

/// The words of a command, with those of its response files in their place, and with one spelling
/// of `-std=`. Flags that would write beside the user's files, or disguise messages, are left out.
/// Throws `InputError`.
Flags expandResponseFiles(const Flags& words, std::vector<std::string>* filesRead = nullptr);

/// The output of `-###`, or of Clang's `-v`.
struct DriverReport {
  explicit DriverReport(llvm::StringRef output);

  /// The commands that it runs.
  std::vector<Flags> jobs;
  /// The driver itself, behind any wrapper.
  std::string driver;
  /// Clang's configuration files, and GCC's specs.
  std::vector<std::string> settingsFiles;
  /// The flags in Clang's configuration files.
  Flags configured;
  /// Those of the first job that runs a front end.
  Options frontEnd;
  unsigned frontEndCount = 0;
  /// Those of the last job, if that runs no front end.
  Options link;

  /// The last option that starts so, or null.
  const Option* last(llvm::StringRef prefix) const;
  bool passes(llvm::StringRef name) const;
};

} // namespace unwindle::driver
