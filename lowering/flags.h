#pragma once

#include "oracle/case.h"

namespace unwindle::lowering {

using Flags = std::vector<std::string>;

/// Splits a command as a shell would, with quotes and backslashes but no expansion.
Flags splitCommand(std::string_view command);
/// Quotes one argument for a POSIX shell, if it needs that.
std::string quoteForShell(std::string_view argument);

/// The flags on the case's `// flags:` lines. Throws `InputError` for any that is not a language,
/// target or code-generation flag, since a case may come from a stranger.
Flags flagsOf(const Source& source);

/// The command with the case's flags. The command's own standard and level of optimisation win.
Flags combine(Flags command, const Flags& caseFlags);

/// Throws `InputError` if a flag would make a right compiler look wrong.
void requireModelled(const Flags& flags);

/// The flags that change what the source means, and that Clang's parser takes as they are.
Flags languageFlags(const Flags& flags);

/// How the oracle reads a case when there is no compiler to ask.
Profile profileFor(const Source& source, const Flags& extraFlags = {});

} // namespace unwindle::lowering
