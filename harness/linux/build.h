#pragma once

#include "harness/linux/environment.h"
#include "harness/linux/trace_reader.h"
#include "lowering/compiler.h"

namespace unwindle::harness {

/// One compiler's program for one case, on x86-64 Linux.
class Build {
public:
  Build(lowering::Toolchain toolchain, const Environment& environment)
      : toolchain(std::move(toolchain)), environment(environment) {}

  std::optional<lowering::Failure> compile(const Source& source);
  /// Links what was last compiled. Whatever nobody defines gets a placeholder, and is listed in
  /// `missingSymbols`.
  std::optional<lowering::Failure> link();
  const std::vector<std::string>& missingSymbols() const { return missing; }

  /// The reader is good until the next run.
  std::variant<TraceReader, lowering::Failure> run(const std::vector<NativeRun>& runs, bool alone);

  const lowering::Toolchain toolchain;

private:
  const Environment& environment;
  lowering::TemporaryFolder folder;
  std::vector<std::string> missing;
};

} // namespace unwindle::harness
