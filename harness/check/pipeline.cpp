#include "harness/check/pipeline.h"

#include "harness/check/compiler_run.h"
#include "harness/check/early_entries.h"
#include "harness/check/reading.h"
#include "lowering/system/parallel.h"

#include <deque>

namespace unwindle::check {

namespace {

std::unique_ptr<ExploredCase> explore(const Source& source, Case translated,
                                      const CheckOptions& options) {
  auto explored = std::make_unique<ExploredCase>(source, std::move(translated), options);
  if (std::optional<Case> early = withEarlyEntries(*explored))
    return std::make_unique<ExploredCase>(source, std::move(*early), options);
  return explored;
}

/// Path by path, so that the traces of all compilers share the judge's work.
void judgeAll(const ExploredCase& testCase, judge::Judge& judge, std::deque<CompilerRun>& runs) {
  for (auto [position, explored] : llvm::enumerate(testCase.entries))
    for (auto [number, path] : llvm::enumerate(explored.exploration.paths)) {
      system::throwIfInterrupted();
      judge.select(explored.entry, path, &explored.exploration.traces[number]);
      for (CompilerRun& run : runs)
        run.judgeNext(judge, position, number);
    }
}

} // namespace

Toolchains configure(const Source& source, std::span<const driver::Compiler> compilers,
                     const CheckOptions& options, Failures& failures) {
  Toolchains toolchains;
  for (auto [index, compiler] : llvm::enumerate(compilers)) {
    auto configured = configureFor(source, compiler, options.inputForm);
    if (auto* toolchain = std::get_if<driver::Toolchain>(&configured)) {
      toolchain->profile.keepsHeaders = options.keepsHeaders;
      toolchains.emplace(index, std::move(*toolchain));
    } else {
      failures.emplace(index, std::get<driver::Failure>(configured));
    }
  }
  return toolchains;
}

std::map<size_t, Results> runAndJudge(const Source& source, Translation translation,
                                      std::span<const driver::Compiler> compilers,
                                      CheckOptions options, unsigned jobs) {
  options.inputForm.isThroughReference |= translation.needsLowering;
  std::unique_ptr<ExploredCase> testCase =
      explore(source, std::move(translation.translated), options);

  targets::Environment environment(testCase->code.program);
  std::deque<CompilerRun> runs;
  for (auto& [index, toolchain] : translation.toolchains)
    runs.emplace_back(*testCase, environment, compilers[index], std::move(toolchain), options);
  system::inParallel(runs.size(), jobs, [&](size_t index) { runs[index].buildAndRun(); });

  judge::Judge judge(testCase->code);
  judge.forkLimit = options.forkLimit.value_or(judge.forkLimit);
  judgeAll(*testCase, judge, runs);

  std::map<size_t, Results> results;
  for (auto [index, run] : llvm::zip(llvm::make_first_range(translation.toolchains), runs))
    results[index] = run.conclude(judge);
  return results;
}

Results entriesOf(const Source& source, const CheckOptions& options) {
  Results results;
  try {
    Case read = readAlone(source);
    for (const core::Entry& entry : read.program.entries)
      if (options.entries.empty() || llvm::is_contained(options.entries, entry.name))
        results.push_back({.entry = entry.name, .location = entry.location});
  } catch (const InputError&) {
    results.clear();
  }
  return results.empty() ? Results{{.entry = records::wholeFile}} : results;
}

} // namespace unwindle::check
