// The commands that give a verdict for each entry.

#include "harness/check/check.h"
#include "harness/check/crashes.h"
#include "harness/check/known_bugs.h"
#include "harness/check/modes/export.h"
#include "harness/check/modes/prove.h"
#include "harness/check/modes/sweep.h"
#include "harness/cli/embedding.h"
#include "lowering/system/parallel.h"
#include "reports/render/json.h"
#include "reports/render/proof.h"
#include "reports/render/sweep.h"
#include "reports/render/terminal.h"

#include <fmt/format.h>

namespace unwindle::cli {

using driver::Compiler;
using records::ExitCode;
using records::Proof;
using records::Result;

namespace {

bool namesFolder(const Arguments& arguments) {
  return llvm::any_of(arguments.files, [](const std::string& file) {
    std::error_code isAbsent;
    return std::filesystem::is_directory(file, isAbsent);
  });
}

std::vector<Source> readInputs(const Arguments& arguments) {
  std::vector<Source> sources;
  llvm::append_range(sources, llvm::map_range(arguments.files, readInput));
  return sources;
}

template <class Record>
ExitCode present(const std::vector<Record>& records, const Arguments& arguments) {
  show(arguments.json ? render::toJson(records) : render::describe(records));
  return records::exitCodeFor(records);
}

/// `onBadFile` makes the record that stands for a file's entries.
template <class Record>
ExitCode sweep(const Arguments& arguments, std::span<const Compiler> compilers,
               llvm::function_ref<std::vector<Record>(const Source&)> examine,
               llvm::function_ref<Record(const Result&)> onBadFile) {
  std::vector<std::string> files;
  for (const std::string& name : arguments.files)
    llvm::append_range(files, std::filesystem::is_directory(name) ? check::testsIn(name)
                                                                  : std::vector{name});
  std::vector<std::vector<Record>> byFile(files.size());
  std::vector<std::optional<check::Obstruction>> obstructions(files.size());
  system::inParallel(files.size(), arguments.jobCount(), [&](size_t index) {
    obstructions[index] =
        check::tryTest(files[index], [&](const Source& test) { byFile[index] = examine(test); });
  });
  std::vector<Record> records;
  records::Sweep summary;
  for (auto [file, some, obstruction] : llvm::zip(files, byFile, obstructions)) {
    llvm::append_range(records, some);
    if (obstruction && obstruction->isPassedOver)
      summary.passedOver[file] = obstruction->reason;
    else if (obstruction)
      for (const Compiler& compiler : compilers)
        records.push_back(onBadFile(check::resultOnWhole({file}, compiler, obstruction->reason)));
  }
  summary.tally(records);
  show(arguments.json ? render::withSweep(render::toJson(records), summary)
                      : render::describe(records) + render::describe(summary));
  return records.empty() ? ExitCode::NotSettled : records::exitCodeFor(records);
}

} // namespace

std::vector<records::Result> checkAll(std::span<const Source> sources,
                                      std::span<const driver::Compiler> compilers,
                                      const check::CheckOptions& checkOptions, unsigned jobs) {
  std::vector<std::vector<records::Result>> byFile(sources.size());
  check::CheckOptions naming = checkOptions;
  naming.known = std::make_shared<check::KnownBugs>(known::shippedBugs());
  unsigned jobsPerFile = std::max<size_t>(jobs / sources.size(), 1);
  system::inParallel(sources.size(), jobs, [&](size_t index) {
    byFile[index] = check::check(sources[index], compilers, naming, jobsPerFile);
  });
  std::vector<records::Result> results;
  for (const std::vector<records::Result>& some : byFile)
    llvm::append_range(results, some);
  return results;
}

ExitCode check(const Arguments& arguments) {
  std::vector<Source> sources =
      namesFolder(arguments) ? std::vector<Source>() : readInputs(arguments);
  std::vector<Compiler> compilers = arguments.compilersToTest();
  if (!sources.empty())
    return present(checkAll(sources, compilers, arguments.checkOptions(), arguments.jobCount()),
                   arguments);
  return sweep<Result>(
      arguments, compilers,
      [&](const Source& test) { return check::check(test, compilers, arguments.checkOptions()); },
      [](const Result& whole) { return whole; });
}

ExitCode prove(const Arguments& arguments) {
  check::ProofOptions options{.entries = arguments.entries,
                              .smtFolder = arguments.smtFolder,
                              .jobs = namesFolder(arguments) ? 1 : arguments.jobCount(),
                              .inputForm = arguments.inputForm};
  options.seconds = arguments.proofSeconds.value_or(options.seconds);
  std::vector<Source> sources =
      namesFolder(arguments) ? std::vector<Source>() : readInputs(arguments);
  if (sources.size() == 2) {
    if (!arguments.compilers.empty() || arguments.inputForm.isLowered())
      throw InputError("prove takes one file with -c, or two files without it");
    return present(check::proveRefinement(sources[0], sources[1], options), arguments);
  }
  std::vector<Compiler> compilers = arguments.compilersToTest(/*needsIr=*/true);
  auto proveOne = [&](const Source& source) { return check::prove(source, compilers, options); };
  if (!sources.empty())
    return present(proveOne(sources[0]), arguments);
  return sweep<Proof>(arguments, compilers, proveOne, [](const Result& whole) {
    return Proof{.file = whole.file,
                 .entry = whole.entry,
                 .compiler = whole.compiler,
                 .verdict = records::ProofVerdict::Unknown,
                 .reason = whole.reason};
  });
}

ExitCode exportCases(const Arguments& arguments) {
  std::string folder = arguments.output.value_or("unwindle-export");
  check::exportCases(readInputs(arguments), arguments.flags, arguments.checkOptions(), folder);
  show(render::printable(fmt::format(
           "run {0}/run.bat on Windows, bring the folder back, and then: unwindle judge {0}",
           driver::quoteForShell(folder))) +
       "\n");
  return ExitCode::Right;
}

ExitCode judge(const Arguments& arguments) {
  return present(check::judgeExport(arguments.files[0]), arguments);
}

} // namespace unwindle::cli
