#pragma once

// The command line for a program that carries it, as the Python package does.

#include "harness/cli/commands.h"
#include "harness/triage/identity/fault.h"
#include "reports/records/finding.h"

namespace unwindle::cli {

/// All that the program does, down to its exit status. `words` start with the command.
int execute(const std::vector<std::string>& words, const Connect& connect = {});

/// These two throw `InputError`.
int dispatch(const std::vector<std::string>& words, const Connect& connect);
Arguments parse(const std::vector<std::string>& words);
campaign::Settings settingsFor(const Arguments& arguments);
/// What `gen` prints.
std::string generatedCase(const Arguments& arguments);
/// There must be at least one source.
std::vector<records::Result> checkAll(std::span<const Source> sources,
                                      std::span<const driver::Compiler> compilers,
                                      const check::CheckOptions& checkOptions, unsigned jobs);
records::Finding findingOf(const Source& source, const triage::Fault& fault);

} // namespace unwindle::cli
