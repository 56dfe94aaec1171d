#include "harness/cli/commands.h"

#include "harness/doctor.h"
#include "harness/parallel.h"
#include "lowering/discovery.h"
#include "oracle/text/printer.h"
#include "reports/json.h"
#include "reports/terminal.h"

#include <fmt/format.h>

#include <unistd.h>

namespace unwindle::cli {

using reports::ExitCode;

namespace {

// Without a terminal to overwrite, a night's progress must not flood the log.
constexpr double secondsBetweenLogLines = 10;

void show(std::string_view text, FILE* stream = stdout) {
  if (std::fwrite(text.data(), 1, text.size(), stream) != text.size() || std::fflush(stream) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot write the output");
}

std::vector<lowering::Compiler> compilersFor(const Arguments& arguments) {
  std::vector<lowering::Compiler> compilers;
  for (const std::string& command :
       arguments.compilers.empty() ? lowering::defaultCommands() : arguments.compilers)
    if (llvm::none_of(compilers,
                      [&](const lowering::Compiler& known) { return known.command() == command; }))
      compilers.emplace_back(command);
  return compilers;
}

Case readAlone(const Source& source, const Arguments& arguments) {
  return harness::readAnyCase(source, lowering::profileFor(source, arguments.flags));
}

void showTraces(const reports::Traces& traces) {
  if (!traces.output) {
    if (!traces.paths.empty())
      show(reports::describe(traces));
    return;
  }
  show(*traces.output);
  show(traces.errorOutput, stderr);
  if (const std::string& ending = traces.paths[0].tokens.back(); ending != "exit(0)")
    show(fmt::format("unwindle: the case ends with {}\n", ending), stderr);
}

} // namespace

ExitCode run(const Arguments& arguments) {
  Source source = lowering::readSource(arguments.files[0]);
  std::vector<reports::Traces> entries =
      harness::tracesOf({source, readAlone(source, arguments), arguments.selection});
  if (arguments.json)
    show(reports::toJson(entries));
  ExitCode code = ExitCode::Right;
  for (const reports::Traces& traces : entries) {
    if (!arguments.json)
      showTraces(traces);
    if (!traces.obstacle.empty()) {
      show(reports::printable(traces.obstacle) + "\n", stderr);
      code = ExitCode::NotSettled;
    }
  }
  return code;
}

ExitCode check(const Arguments& arguments) {
  std::vector<Source> sources;
  sources.reserve(arguments.files.size());
  for (const std::string& file : arguments.files)
    sources.push_back(lowering::readSource(file));
  std::vector<lowering::Compiler> compilers = compilersFor(arguments);
  std::vector<std::vector<reports::Result>> byFile(sources.size());
  unsigned jobsPerFile = std::max<size_t>(arguments.jobs / sources.size(), 1);
  harness::inParallel(sources.size(), arguments.jobs, [&](size_t index) {
    byFile[index] = harness::check(sources[index], compilers, arguments.selection, jobsPerFile);
  });
  std::vector<reports::Result> results;
  for (const std::vector<reports::Result>& some : byFile)
    llvm::append_range(results, some);
  show(arguments.json ? reports::toJson(results) : reports::describe(results));
  return reports::exitCodeFor(results);
}

ExitCode lower(const Arguments& arguments) {
  Source source = lowering::readSource(arguments.files[0]);
  core::Program program = readAlone(source, arguments).program;
  show(core::print(program));
  // A function that could not be translated at all is one statement that says so.
  ExitCode code = ExitCode::Right;
  for (const core::Function& function : program.functions) {
    const auto* stop =
        function.body.size() == 1 ? std::get_if<core::Stop>(&function.body[0].node) : nullptr;
    if (stop && stop->kind == core::Stop::Kind::Unsupported &&
        function.body[0].location.line != 0) {
      auto [line, column] = function.body[0].location;
      show(reports::printable(fmt::format("{}:{}:{}: unsupported: {} is not modelled", source.path,
                                          line, column, stop->reason)) +
               "\n",
           stderr);
      code = ExitCode::NotSettled;
    }
  }
  return code;
}

ExitCode gen(const Arguments& arguments) {
  show(generators::generateCase(arguments.campaign.cases));
  return ExitCode::Right;
}

ExitCode fuzz(const Arguments& arguments) {
  harness::CampaignOptions options = arguments.campaign;
  options.jobs = arguments.jobs;
  options.budget = arguments.selection.budget;
  bool overwrites = isatty(STDERR_FILENO) != 0;
  double nextLine = 0;
  reports::Campaign campaign =
      harness::runCampaign(compilersFor(arguments), options, [&](const reports::Campaign& sofar) {
        if (!overwrites && sofar.seconds < nextLine)
          return;
        nextLine = sofar.seconds + secondsBetweenLogLines;
        show(fmt::format("{}{:.0f} s: {} functions, {} paths, findings: {}{}",
                         overwrites ? "\r" : "", sofar.seconds, sofar.functions, sofar.paths,
                         sofar.findings.size(), overwrites ? "" : "\n"),
             stderr);
      });
  if (overwrites)
    show("\n", stderr);
  show(arguments.json ? reports::toJson(campaign) : reports::describe(campaign));
  return reports::exitCodeFor(campaign);
}

ExitCode doctor(const Arguments& arguments) {
  std::vector<std::string> commands = arguments.compilers;
  if (commands.empty())
    for (const lowering::Installed& compiler : lowering::findCompilers())
      commands.push_back(compiler.program);
  std::vector<reports::Health> examined(commands.size());
  harness::inParallel(commands.size(), arguments.jobs,
                      [&](size_t index) { examined[index] = harness::examine(commands[index]); });
  bool anyWorks =
      llvm::any_of(examined, [](const reports::Health& health) { return health.problem.empty(); });
  show(arguments.json ? reports::toJson(examined) : reports::describe(examined));
  return anyWorks ? ExitCode::Right : ExitCode::BadInput;
}

} // namespace unwindle::cli
