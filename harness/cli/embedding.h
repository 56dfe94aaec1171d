#pragma once

// The command line for a program that carries it, as the Python package does.

#include "harness/cli/commands.h"
#include "harness/triage/fault.h"
#include "reports/finding.h"

namespace unwindle::cli {

/// All that the program does, down to its exit status. `words` start with the command.
int execute(const std::vector<std::string>& words, const Connect& connect = {});

/// These two throw `InputError`.
int dispatch(const std::vector<std::string>& words, const Connect& connect);
Arguments parse(const std::vector<std::string>& words);
harness::Settings settingsFor(const Arguments& arguments);
/// What `gen` prints.
std::string generatedCase(const Arguments& arguments);
/// There must be at least one source.
std::vector<reports::Result> checkAll(std::span<const Source> sources,
                                      std::span<const lowering::Compiler> compilers,
                                      const harness::CheckOptions& checkOptions, unsigned jobs);
reports::Finding findingOf(const Source& source, const harness::Fault& fault);

} // namespace unwindle::cli
