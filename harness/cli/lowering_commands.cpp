// The commands around the reference lowering.

#include "harness/cli/commands.h"
#include "harness/quality.h"
#include "harness/reading.h"
#include "harness/stress.h"
#include "lowering/discovery.h"
#include "lowering/reference/reference.h"
#include "oracle/input_error.h"
#include "reports/terminal.h"

#include <fmt/format.h>

namespace unwindle::cli {

using core::Platform;
using reports::ExitCode;

namespace {

/// The form decides the platform where nothing else does.
Case readForForm(const Source& source, const Arguments& arguments) {
  Profile profile = lowering::profileFor(source, arguments.flags);
  if (source.isCoreText() && profile.platform == Platform::Linux)
    profile.platform = harness::readAnyCase(source, profile).program.platform;
  bool wantsFunclets = arguments.form == "funclets";
  if (wantsFunclets && profile.platform == Platform::Linux)
    profile.platform = Platform::Msvc;
  if (wantsFunclets != (profile.platform == Platform::Msvc) || profile.platform == Platform::Wasm32)
    throw InputError(
        source.path +
        ": --to itanium is for Linux and MinGW, and --to funclets for the MSVC target");
  return harness::readForTarget(source, profile);
}

} // namespace

ExitCode lowerToIr(const Arguments& arguments) {
  Source source = lowering::readSource(arguments.files[0]);
  Case read = readForForm(source, arguments);
  reference::Lowered lowered =
      reference::lower(machine::Code(read.program), {.stressSeed = arguments.inputForm.stressSeed});
  show(lowered.text);
  for (const auto& [function, stopReason] : lowered.refusals)
    show(reports::printable(fmt::format("{}:{}:{}: unsupported: {} is not modelled, in {}",
                                        source.path, stopReason.location.line,
                                        stopReason.location.column, stopReason.what,
                                        read.program.functions[function].symbol)) +
             "\n",
         stderr);
  return lowered.refusals.empty() ? ExitCode::Right : ExitCode::NotSettled;
}

ExitCode quality(const Arguments& arguments) {
  Arguments chosen = arguments;
  if (chosen.compilers.empty())
    chosen.compilers = {lowering::defaultCommands()[0]};
  std::vector<lowering::Compiler> compilers = chosen.compilersToTest();
  std::vector<reports::Quality> functions;
  for (const std::string& file : arguments.files)
    for (const lowering::Compiler& compiler : compilers)
      llvm::append_range(functions, harness::qualityOf(lowering::readSource(file), compiler));
  show(arguments.json ? reports::toJson(functions) : reports::describe(functions));
  return reports::exitCodeFor(functions);
}

ExitCode stress(const Arguments& arguments) {
  constexpr unsigned usualFunctions = 100;
  harness::StressOptions options{.cases = {arguments.seed.value_or(0)},
                                 .paths = arguments.checkOptions().budget,
                                 .folder = arguments.output.value_or("unwindle-stress"),
                                 .jobs = arguments.jobCount()};
  options.cases.functions = arguments.functions.value_or(usualFunctions);
  arguments.applyTo(options.cases);
  for (const std::string& file : arguments.files)
    options.sources.push_back(lowering::readSource(file));
  Arguments chosen = arguments;
  if (chosen.compilers.empty())
    chosen.compilers = harness::defaultBackEnds();
  reports::StressReport report = harness::stress(chosen.compilersToTest(), options);
  show(arguments.json ? reports::toJson(report) : reports::describe(report));
  return reports::exitCodeFor(report);
}

} // namespace unwindle::cli
