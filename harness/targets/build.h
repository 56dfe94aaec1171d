#pragma once

#include "harness/targets/target.h"
#include "harness/targets/trace_reader.h"

namespace unwindle::targets {

/// One compiler's program for one case.
class Build {
public:
  Build(driver::Toolchain toolchain, const Environment& environment)
      : toolchain(std::move(toolchain)), target(targetFor(environment.program.platform)),
        environment(environment) {}

  std::optional<driver::Failure> compile(const Source& source);
  /// Links what was last compiled. Whatever nobody defines gets a placeholder, and is listed in
  /// `missingSymbols`.
  std::optional<driver::Failure> link();
  std::optional<driver::Failure> compileAndLink(const Source& source);
  /// The first crash of the compiler, if it does not come each time that it is given that input.
  std::optional<driver::Failure> flakyCrash() const;
  const SymbolSet& missingSymbols() const { return missing; }

  /// The reader is good until the next run.
  std::variant<TraceReader, driver::Failure> run(const std::vector<NativeRun>& runs, bool alone);
  /// The configuration of an engine that got this one of the last runs wrong, or null.
  const std::string* engineFaultIn(size_t run) const;

  const driver::Toolchain toolchain;
  const std::shared_ptr<Target> target;
  const system::TemporaryFolder folder;
  bool trustsEngine = false;
  bool skipsStartup = false;
  /// The oracle has not read the case, so it gets the whole C library, and a folder to write in.
  bool isUnvetted = false;

private:
  const Environment& environment;
  Execution lastExecution;
  SymbolSet missing;
  std::optional<std::pair<Source, driver::Failure>> firstCrash;
};

} // namespace unwindle::targets
