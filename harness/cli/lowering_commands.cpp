// The commands around the reference lowering.

#include "harness/campaign/stress.h"
#include "harness/check/modes/quality.h"
#include "harness/check/reading.h"
#include "harness/cli/commands.h"
#include "lowering/driver/discovery.h"
#include "lowering/reference/reference.h"
#include "oracle/input_error.h"
#include "reports/render/quality.h"
#include "reports/render/stress.h"
#include "reports/render/terminal.h"

#include <fmt/format.h>

namespace unwindle::cli {

using core::Platform;
using records::ExitCode;

namespace {

/// The form decides the platform where nothing else does.
Case readForForm(const Source& source, const Arguments& arguments) {
  Profile profile = driver::profileFor(source, arguments.flags);
  if (source.isCoreText() && profile.platform == Platform::Linux)
    profile.platform = check::readAnyCase(source, profile).program.platform;
  bool wantsFunclets = arguments.form == "funclets";
  if (wantsFunclets && profile.platform == Platform::Linux)
    profile.platform = Platform::Msvc;
  if (wantsFunclets != hasMicrosoftAbi(profile.platform) || isWebAssembly(profile.platform))
    throw InputError(
        source.path +
        ": --to itanium is for Linux and MinGW, and --to funclets for the MSVC target");
  return check::readForTarget(source, profile);
}

} // namespace

ExitCode lowerToIr(const Arguments& arguments) {
  Source source = system::readSource(arguments.files[0]);
  Case read = readForForm(source, arguments);
  reference::Lowered lowered =
      reference::lower(machine::Code(read.program), {.stressSeed = arguments.inputForm.stressSeed});
  show(lowered.text);
  for (const auto& [function, stopReason] : lowered.refusals)
    show(render::printable(fmt::format("{}:{}:{}: unsupported: {} is not modelled, in {}",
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
    chosen.compilers = {driver::defaultCommands()[0]};
  std::vector<driver::Compiler> compilers = chosen.compilersToTest();
  std::vector<records::Quality> functions;
  for (const std::string& file : arguments.files)
    for (const driver::Compiler& compiler : compilers)
      llvm::append_range(functions, check::qualityOf(system::readSource(file), compiler));
  show(arguments.json ? render::toJson(functions) : render::describe(functions));
  return records::exitCodeFor(functions);
}

ExitCode stress(const Arguments& arguments) {
  constexpr unsigned usualFunctions = 100;
  campaign::StressOptions options{.cases = {arguments.seed.value_or(0)},
                                  .paths = arguments.checkOptions().budget,
                                  .folder = arguments.output.value_or("unwindle-stress"),
                                  .jobs = arguments.jobCount()};
  options.cases.functions = arguments.functions.value_or(usualFunctions);
  arguments.applyTo(options.cases);
  for (const std::string& file : arguments.files)
    options.sources.push_back(system::readSource(file));
  Arguments chosen = arguments;
  if (chosen.compilers.empty())
    chosen.compilers = campaign::defaultBackEnds();
  records::StressReport report = campaign::stress(chosen.compilersToTest(), options);
  show(arguments.json ? render::toJson(report) : render::describe(report));
  return records::exitCodeFor(report);
}

} // namespace unwindle::cli
