#pragma once

#include "oracle/case.h"
#include "oracle/input_error.h"

namespace llvm {
class Triple;
} // namespace llvm

namespace unwindle::driver {

using Flags = std::vector<std::string>;

/// A compiler command that no build of the compiler could make right.
struct BadCommand : InputError {
  using InputError::InputError;
};

/// Splits a command as a shell would, with quotes and backslashes but no expansion.
Flags splitCommand(std::string_view command);
/// Quotes one argument for a POSIX shell, if it needs that.
std::string quoteForShell(std::string_view argument);
std::string joinCommand(const Flags& words);

/// Only a language, target or code-generation flag may, since a case may come from a stranger.
bool mayBeInCase(const std::string& flag);

/// The flags on the case's `// flags:` lines, or else those of its directives. Throws `InputError`
/// for one that may not be there. A C file also gets `-xc`.
Flags flagsOf(const Source& source);

/// Whether the command takes flags as Microsoft's compiler does.
bool isClStyle(const Flags& command);
/// The compiler with its wrappers, and no flag.
Flags programOf(const Flags& command);
/// The command with more flags, which are spelt as for `clang++` and `g++`.
Flags withMore(Flags command, const Flags& flags);
/// The command that reads one file.
Flags withInput(Flags command, const Flags& flags, const std::string& input);
/// The command that says what it would do with an empty file, under the flags.
Flags toListJobs(Flags command, const Flags& flags);

/// The platform that a triple or a `--target=` flag names, if it is one that can be run.
std::optional<core::Platform> platformOf(const llvm::Triple& triple);
std::optional<core::Platform> platformOf(std::string_view targetFlag);

/// The command with the case's flags. The command's own standard, target and level of optimisation
/// win, but not a standard of another language. `implied` are in effect, and not among its words.
Flags combine(Flags command, const Flags& caseFlags, const Flags& implied = {});

/// The flags that change what the source means, and that Clang's parser takes as they are.
Flags languageFlags(const Flags& flags);

/// How the oracle reads a case when there is no compiler to ask.
Profile profileFor(const Source& source, const Flags& extraFlags = {});

} // namespace unwindle::driver
