#include "harness/cli/commands.h"

#include "harness/campaign/schedule/case_source.h"
#include "harness/check/modes/doctor.h"
#include "harness/check/modes/traces.h"
#include "harness/check/reading.h"
#include "harness/cli/embedding.h"
#include "lowering/system/parallel.h"
#include "oracle/input_error.h"
#include "oracle/text/printer.h"
#include "reports/render/json.h"
#include "reports/render/terminal.h"

#include <fmt/format.h>

namespace unwindle::cli {

using records::ExitCode;

namespace {

void showTraces(const records::Traces& traces) {
  if (!traces.output) {
    if (!traces.paths.empty())
      show(render::describe(traces));
    return;
  }
  show(*traces.output);
  show(traces.errorOutput, stderr);
  if (const std::string& ending = traces.paths[0].tokens.back(); ending != "exit(0)")
    show(fmt::format("unwindle: the case ends with {}\n", ending), stderr);
}

} // namespace

ExitCode run(const Arguments& arguments) {
  Source source = system::readSource(arguments.files[0]);
  std::vector<records::Traces> entries = check::tracesOf(
      {source, check::readAlone(source, arguments.flags), arguments.checkOptions()});
  if (arguments.json)
    show(render::toJson(entries));
  ExitCode code = ExitCode::Right;
  for (const records::Traces& traces : entries) {
    if (!arguments.json)
      showTraces(traces);
    if (!traces.stopReason.empty()) {
      show(render::printable(traces.stopReason) + "\n", stderr);
      code = ExitCode::NotSettled;
    }
  }
  return code;
}

ExitCode lower(const Arguments& arguments) {
  if (arguments.form != "core")
    return lowerToIr(arguments);
  if (arguments.inputForm.stressSeed)
    throw InputError("--stress needs --to itanium or --to funclets");
  Source source = system::readSource(arguments.files[0]);
  core::Program program = check::readAlone(source, arguments.flags).program;
  show(core::text::print(program));
  // A function that could not be translated at all is one statement that says so.
  ExitCode code = ExitCode::Right;
  for (const core::Function& function : program.functions) {
    const auto* stop =
        function.body.size() == 1 ? std::get_if<core::Stop>(&function.body[0].node) : nullptr;
    if (stop && stop->kind == core::Stop::Kind::Unsupported &&
        function.body[0].location.line != 0) {
      auto [line, column] = function.body[0].location;
      show(render::printable(fmt::format("{}:{}:{}: unsupported: {} is not modelled", source.path,
                                         line, column, stop->reason)) +
               "\n",
           stderr);
      code = ExitCode::NotSettled;
    }
  }
  return code;
}

std::string generatedCase(const Arguments& arguments) {
  random::CaseOptions cases{arguments.seed.value_or(0)};
  cases.functions = arguments.functions.value_or(cases.functions);
  cases.structured = arguments.structured;
  cases.nullStores = arguments.nullStores;
  arguments.applyTo(cases);
  campaign::Settings settings{.cases = cases};
  settings.sources.choose({"random"});
  arguments.applyTo(settings.sources);
  return campaign::CaseSource(settings).caseFor(cases).source.text;
}

ExitCode gen(const Arguments& arguments) {
  show(generatedCase(arguments));
  return ExitCode::Right;
}

ExitCode doctor(const Arguments& arguments) {
  std::vector<std::string> commands =
      arguments.compilers.empty() ? check::commandsToExamine() : arguments.compilers;
  std::vector<records::Health> examined(commands.size());
  system::inParallel(commands.size(), arguments.jobCount(),
                     [&](size_t index) { examined[index] = check::examine(commands[index]); });
  bool anyWorks =
      llvm::any_of(examined, [](const records::Health& health) { return health.problem.empty(); });
  show(arguments.json ? render::toJson(examined) : render::describe(examined));
  return anyWorks ? ExitCode::Right : ExitCode::BadInput;
}

} // namespace unwindle::cli
