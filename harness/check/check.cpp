// Picks the mode that fits a case and its compilers. The steps are in pipeline.h.

#include "harness/check/check.h"

#include "harness/check/crashes.h"
#include "harness/check/modes/comparison.h"
#include "harness/check/modes/differential.h"
#include "harness/check/modes/foreign.h"
#include "harness/check/modes/ir_check.h"
#include "harness/check/pipeline.h"

#include "lowering/system/parallel.h"
#include "oracle/syntax/tokens.h"

namespace unwindle::check {

using driver::Compiler;
using driver::Toolchain;
using records::Result;

namespace {

/// The entries to report on for a compiler that could not be tried.
Results entriesBeside(const Source& source, const std::vector<Results>& byCompiler,
                      const CheckOptions& checkOptions) {
  for (const Results& tried : byCompiler)
    if (!tried.empty())
      return {tried.begin(), tried.end() - (tried.back().isFlaky ? 1 : 0)};
  return entriesOf(source, checkOptions);
}

std::vector<Results> checkWithOracle(const Source& source, std::span<const Compiler> compilers,
                                     const CheckOptions& checkOptions, unsigned jobs) {
  std::vector<Results> byCompiler(compilers.size());
  Failures failures;
  Toolchains native;
  for (auto& [index, toolchain] : configure(source, compilers, checkOptions, failures))
    if (toolchain.profile.foreignTriple.empty())
      native.emplace(index, std::move(toolchain));
    else
      byCompiler[index] = checkForeign(source, compilers[index], toolchain, checkOptions);

  for (Translation& translation : translate(source, std::move(native), failures))
    for (auto& [index, results] :
         runAndJudge(source, std::move(translation), compilers, checkOptions, jobs))
      byCompiler[index] = std::move(results);

  for (const auto& [index, failure] : failures)
    for (const Result& known : entriesBeside(source, byCompiler, checkOptions)) {
      Result& result =
          byCompiler[index].emplace_back(resultOnWhole(source, compilers[index], failure.summary));
      result.entry = known.entry;
      result.location = known.location;
    }
  return byCompiler;
}

bool mayBeRunUnvetted(const Source& source, const CheckOptions& checkOptions) {
  return checkOptions.isDifferential && !source.isIr() && syntax::mentionsMain(source.text);
}

/// A crash needs no oracle, and nor does a differential run.
std::vector<Results> checkAnyhow(const Source& source, std::span<const Compiler> compilers,
                                 const CheckOptions& checkOptions, unsigned jobs) {
  std::vector<Results> byCompiler(compilers.size());
  try {
    if (!source.isIr())
      return checkWithOracle(source, compilers, checkOptions, jobs);
    system::inParallel(compilers.size(), jobs, [&](size_t index) {
      byCompiler[index] = checkIr(source, compilers[index], checkOptions);
    });
  } catch (const PastLimit&) {
    throw;
  } catch (const InputError& error) {
    if (source.isCoreText())
      throw;
    system::inParallel(compilers.size(), jobs, [&](size_t index) {
      byCompiler[index] = {lookForCrash(source, compilers[index],
                                        std::string("the oracle cannot take it: ") + error.what())};
    });
    if (llvm::none_of(byCompiler, [&](const Results& one) {
          return one[0].isFault() || (one[0].hasCompiled && mayBeRunUnvetted(source, checkOptions));
        }))
      throw;
  }
  return byCompiler;
}

} // namespace

Results check(const Source& source, std::span<const Compiler> compilers,
              const CheckOptions& checkOptions, unsigned jobs) {
  if (llvm::any_of(compilers, std::mem_fn(&Compiler::baseline)))
    return checkAgainstBaselines(source, compilers, checkOptions, jobs);

  std::vector<Results> byCompiler = checkAnyhow(source, compilers, checkOptions, jobs);

  std::vector<Result*> unjudged;
  for (Results& results : byCompiler)
    if (Result& only = results.front();
        only.hasCompiled &&
        ((only.entry == "main" && only.verdict == records::Verdict::Unsupported) ||
         only.entry == records::wholeFile))
      unjudged.push_back(&only);
  if (mayBeRunUnvetted(source, checkOptions))
    compareOutputs(source, compilers, unjudged);
  return system::interleave(std::move(byCompiler));
}

} // namespace unwindle::check
