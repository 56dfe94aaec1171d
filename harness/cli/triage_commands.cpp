#include "harness/check/difference.h"
#include "harness/check/known_bugs.h"
#include "harness/cli/embedding.h"
#include "harness/triage/blame/blame.h"
#include "harness/triage/blame/reproducer.h"
#include "harness/triage/identity/predicate.h"
#include "harness/triage/reduce/reduce.h"
#include "lowering/driver/dependencies.h"
#include "oracle/input_error.h"
#include "reports/render/bug_report.h"
#include "reports/render/json.h"
#include "reports/render/summary.h"
#include "reports/render/terminal.h"

#include <fmt/format.h>

namespace unwindle::cli {

using records::ExitCode;
using std::filesystem::path;

namespace {

// What `git bisect run` takes for "cannot be tested".
constexpr int bisectSkip = 125;

/// Whatever stops us, the file holds a whole case.
void replaceFile(const path& name, const std::string& text) {
  if (std::filesystem::exists(name) && !std::filesystem::is_regular_file(name))
    throw InputError(name.string() + ": the output must be a plain file");
  system::TemporaryFolder beside(std::filesystem::absolute(name).parent_path());
  system::writeFile(beside / "partial", text);
  std::filesystem::rename(beside / "partial", name);
}

} // namespace

records::Finding findingOf(const Source& source, const triage::Fault& fault) {
  return {.signature = fault.signature,
          .compilers = {fault.result.compiler},
          .count = 1,
          .casePath = source.path,
          .source = source.text,
          .example = fault.result};
}

ExitCode reduce(const Arguments& arguments) {
  Source source = readInput(arguments.files[0]);
  path input = source.path;
  std::string output =
      arguments.output.value_or(input.stem().string() + ".reduced" + input.extension().string());
  auto isOutput = [&](const path& file) {
    std::error_code isAbsent;
    return std::filesystem::equivalent(output, file, isAbsent);
  };
  if (isOutput(input) || isOutput(arguments.files[0]) ||
      isOutput(path(input).replace_extension(".sh")))
    throw InputError(output + ": the output may not be the case itself, or its script");
  driver::Compiler compiler(arguments.compilers[0], arguments.baselineOf(0));
  if (std::filesystem::exists(output) &&
      llvm::any_of(driver::filesReadFor(source, compiler), isOutput))
    throw InputError(output +
                     ": the output may not be a file that the compiler reads for the case");
  // A new fault goes first, and must not turn into a known one as its case shrinks.
  check::CheckOptions options = arguments.checkOptions();
  options.known = std::make_shared<check::KnownBugs>(known::shippedBugs());
  triage::Fault fault = triage::requireFault(source, compiler, options, arguments.signature);
  if (fault.isKnown())
    options.known.reset();
  replaceFile(output, source.text);
  auto keep = [&](const Source& best) {
    replaceFile(output, best.text);
    show(fmt::format("the best case so far has {} bytes\n", best.text.size()), stderr);
  };
  auto [reduced, kept, isFinished] =
      triage::reduce(source, compiler, fault, {.checkOptions = options, .keep = keep});
  check::relocate(kept.result, output);
  reduced.path = output;
  records::Finding finding = findingOf(reduced, kept);
  finding.isReduced = true;
  show(arguments.json
           ? render::toJson(finding)
           : render::printableLines(reduced.text) + "\n" + render::describe(kept.result) +
                 render::describe(render::Facts{{"signature", kept.signature}, {"case", output}}));
  return ExitCode::Right;
}

ExitCode blame(const Arguments& arguments) {
  Source source = readInput(arguments.files[0]);
  driver::Compiler compiler(arguments.compilers[0], arguments.baselineOf(0));
  triage::Fault fault =
      triage::requireFault(source, compiler, arguments.checkOptions(), arguments.signature);
  records::Finding finding = findingOf(source, fault);
  finding.blame = triage::blame(source, compiler, fault);
  if (arguments.bugReport)
    finding.reproducer = triage::reproducerFor(source, compiler, fault);
  if (arguments.json)
    show(render::toJson(finding));
  else if (arguments.bugReport)
    show(render::bugReport(finding));
  else
    show(render::describe(fault.result) + render::describe(render::factsOf(*finding.blame)));
  return finding.blame->stage.empty() && finding.blame->lowestLevel.empty() ? ExitCode::NotSettled
                                                                            : ExitCode::Right;
}

int checkForTool(const Arguments& arguments) {
  using triage::ReplayOutcome;
  if (arguments.files.size() != 1 || arguments.compilers.size() != 1)
    throw InputError("--exit-for takes one FILE and one -c");
  auto [outcome, why] =
      triage::lookFor(arguments.signature, readInput(arguments.files[0]), arguments.compilers[0],
                      arguments.baselineOf(0), arguments.checkOptions());
  show(render::printableLines(why));
  if (arguments.exitFor != "bisect")
    return outcome == ReplayOutcome::Fails ? 0 : 1;
  return outcome == ReplayOutcome::NotSettled ? bisectSkip
         : outcome == ReplayOutcome::Fails    ? 1
                                              : 0;
}

} // namespace unwindle::cli
