#include "harness/triage/reduce/reduce.h"

#include "harness/check/crashes.h"
#include "harness/triage/identity/signature.h"
#include "harness/triage/identity/variants.h"
#include "harness/triage/reduce/same_fault.h"
#include "harness/triage/reduce/shrink_text.h"
#include "oracle/input_error.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace unwindle::triage {

using records::Result;

namespace {

/// No cleanup was due, so the rule and the symptom are only the diagnosis's best guess.
bool isVague(const records::Difference& difference) { return difference.exit == "any"; }

bool isAtSamePlace(const Result& found, const records::Difference& before) {
  if (found.differences.empty())
    return false;
  const records::Difference& after = found.differences[0];
  if (isVague(before) && isVague(after))
    return std::ranges::count(before.landmarks, after.location.line, &core::Location::line) != 0;
  return after.rule == before.rule && after.location.line == before.location.line;
}

/// A run of one path does not show that others are undefined or unsettled. Without that, every
/// candidate would seem less sound than the case that it came from. Nor does it show how many paths
/// a candidate needs.
void noteOtherPaths(Reduction& start, const driver::Compiler& compiler,
                    check::CheckOptions checkOptions) {
  Result& known = start.fault.result;
  if (known.differences.empty() || start.fault.method != Method::Run)
    return;
  checkOptions.entries = {known.entry};
  checkOptions.skipsRerun = true;
  CheckOutcome checked(Method::Run, start.source, compiler, checkOptions);
  for (const Result& whole : checked.results)
    std::tie(known.undefinedPaths, known.reason) = std::tie(whole.undefinedPaths, whole.reason);
  std::optional<Fault> same = checked.findLike(start.fault);
  known.differences[0].startsAsKnown = same && same->result.differences[0].startsAsKnown;
  known.differences[0].pathNumber =
      same ? same->result.differences[0].pathNumber : checkOptions.budget;
}

/// The fault on a path with no needless decision. A second throw or a failed allocation may only
/// disguise a fault, so the symptom may change here, though the place may not.
Fault onMinimalPath(const Source& source, const driver::Compiler& compiler, Fault fault,
                    const ReduceOptions& options) {
  if (fault.result.differences.empty() || fault.method != Method::Run || source.isIr() ||
      llvm::count(fault.result.differences[0].path, '#') <
          (isVague(fault.result.differences[0]) ? 1 : 2))
    return fault;
  core::Program program = readCase(source, profileOf(source, compiler)).program;
  paths::Path path = paths::parsePath(fault.result.differences[0].path, program);
  auto attempt = [&](const paths::Path& plainer) {
    check::CheckOptions checkOptions{.entries = {fault.result.entry},
                                     .path = paths::printPath(plainer, program),
                                     .mayHaveUnusedDecisions = true,
                                     .known = options.checkOptions.known};
    for (Fault& found : CheckOutcome(Method::Run, source, compiler, checkOptions).faults)
      if (!found.isKnown() && isAtSamePlace(found.result, fault.result.differences[0])) {
        fault = std::move(found);
        path = plainer;
      }
  };
  for (size_t index = path.overrides.size(); index-- != 0;) {
    paths::Path plainer = path;
    plainer.overrides.erase(plainer.overrides.begin() + index);
    attempt(plainer);
  }
  return fault;
}

/// Whether the text alone must be cut down first, since the oracle cannot take it or would be slow.
bool needsPlainCuts(const Source& source, const Fault& fault) {
  constexpr size_t largestForTree = 200'000;
  return fault.result.verdict == records::Verdict::CompilerCrash && !source.isIr() &&
         (fault.result.entry == records::wholeFile || source.isPreprocessed() ||
          source.text.size() > largestForTree);
}

Source withPlainCuts(const Source& source, const driver::Compiler& compiler, const Fault& fault,
                     const ReduceOptions& options) {
  // A crash on valid code must not become one that follows an error.
  auto followsError = [](const Result& crash) {
    return llvm::Regex(":[0-9]+: (fatal )?error: ").match(crash.compilerOutput);
  };
  InterestingnessTest interesting{.keep = options.keep, .deadline = options.deadline};
  interesting.holds = [&](const Source& candidate) -> std::optional<Hints> {
    Result crash = check::lookForCrash(candidate, compiler, "");
    bool holds = CheckOutcome({crash}, Method::Run, candidate, compiler).findLike(fault) &&
                 followsError(crash) == followsError(fault.result) &&
                 !(compiler.baseline() &&
                   check::lookForCrash(candidate, *compiler.baseline(), "").isFault()) &&
                 (!options.accepts || options.accepts(candidate));
    return holds ? std::optional(Hints{}) : std::nullopt;
  };
  Source start = source;
  // Macros and headers keep their text from being cut.
  system::TemporaryFolder folder;
  system::Outcome expanded =
      system::run({toolchainOf(source, compiler).commandToRead(source, folder, {"-E", "-P"})});
  std::string flags = llvm::join(driver::flagsOf(source), " ");
  if (Source plain{source.path, (flags.empty() || source.isC() ? "" : "// flags: " + flags + "\n") +
                                    expanded.output};
      expanded.succeeded() && interesting.holds(plain))
    start = plain;
  return shrinkText(start, interesting);
}

bool isGuess(const Fault& fault) {
  return fault.method == Method::Run && !fault.result.differences.empty() &&
         fault.result.differences[0].isGuess && fault.result.engineAtFault().empty();
}

/// Such a fault needs much of its case, and a smaller one is likely to be the front end's.
bool needsOptimiser(const Reduction& found, const driver::Compiler& compiler) {
  return compiler.optimises() &&
         !stillFails(found.fault, found.source, withFlags(compiler, {"-O0"}));
}

Reduction reduceAsRead(Reduction best, const driver::Compiler& compiler,
                       const ReduceOptions& options) {
  Profile profile = profileOf(best.source, compiler);
  auto shrinkAll = [&](SameFaultTest::Tolerance tolerance) {
    SameFaultTest sameFault(compiler, best, options, tolerance);
    if (best.source.isIr())
      shrinkIr(Source(best.source), sameFault.interesting());
    else
      shrink(Source(best.source), profile, hintsOf(best.fault.result), sameFault.interesting(),
             options.effort);
  };
  if (!options.checkOptions.path) {
    best.fault = onMinimalPath(best.source, compiler, best.fault, options);
    noteOtherPaths(best, compiler, options.checkOptions);
  }
  bool mayRevise = options.revisesGuesses && isGuess(best.fault) && !needsOptimiser(best, compiler);
  // Where the traces part, one fault is likely to stand alone, and to be diagnosed for what it is.
  if (mayRevise)
    shrinkOnce(
        Source(best.source), profile, hintsOf(best.fault.result),
        SameFaultTest(compiler, best, options, SameFaultTest::Tolerance::WhileGuess).interesting(),
        keepOnlyLandmarks);
  shrinkAll(SameFaultTest::Tolerance::None);
  if (mayRevise && isGuess(best.fault))
    shrinkAll(SameFaultTest::Tolerance::WhileGuess);
  best.isFinished = !isPast(options.deadline);
  // What only a proof found in the whole case, a run may show in the small one. A crash has yet
  // to be pinned on its entry.
  if (best.fault.method == Method::Prove ? best.isFinished
                                         : best.fault.result.entry == records::wholeFile)
    best.fault = CheckOutcome(Method::Run, best.source, compiler, {})
                     .findLike(best.fault)
                     .value_or(best.fault);
  if (best.isFinished && !best.source.isIr())
    best.fault.signature = refinedSignatureOf(best.fault, best.source, compiler);
  return best;
}

std::optional<Reduction> withEntryAlone(const Source& source, const driver::Compiler& compiler,
                                        const Fault& fault) {
  if (source.isIr() || fault.result.entry == records::wholeFile)
    return std::nullopt;
  std::optional<Reduction> alone;
  InterestingnessTest interesting{.holds = [&](const Source& candidate) -> std::optional<Hints> {
    std::optional<Fault> again = recheck(fault, candidate, compiler).findLike(fault);
    if (!again)
      return std::nullopt;
    alone = {candidate, *again};
    return Hints{};
  }};
  shrinkOnce(source, profileOf(source, compiler), hintsOf(fault.result), interesting, isolateEntry);
  return alone;
}

} // namespace

std::optional<Reduction> isolate(const Source& source, const driver::Compiler& compiler,
                                 const Fault& fault) {
  if (std::optional<Reduction> alone = withEntryAlone(source, compiler, fault))
    return alone;
  std::optional<Fault> again = recheck(fault, source, compiler).findLike(fault);
  // The judge may need the entry's other paths, to learn which choices the compiler makes.
  if (Fault anywhere = fault; !again && !fault.result.differences.empty()) {
    anywhere.result.differences[0].path.clear();
    again = recheck(anywhere, source, compiler).findLike(fault);
  }
  return again ? std::optional<Reduction>({source, *again}) : std::nullopt;
}

Reduction reduce(const Source& source, const driver::Compiler& compiler, const Fault& fault,
                 const ReduceOptions& options) {
  Reduction start{source, fault};
  if (needsPlainCuts(source, fault)) {
    start.source = withPlainCuts(source, compiler, fault, options);
    start.fault =
        CheckOutcome(Method::Run, start.source, compiler, {}).findLike(fault).value_or(fault);
    start.isFinished = !isPast(options.deadline);
    if (start.fault.result.entry == records::wholeFile)
      return start;
  } else if (!source.isIr()) {
    shrinkOnce(
        source, profileOf(source, compiler), hintsOf(fault.result),
        SameFaultTest(compiler, start, options, SameFaultTest::Tolerance::None).interesting(),
        isolateEntry);
  }
  return reduceAsRead(std::move(start), compiler, options);
}

std::string minimalFaultIn(const Source& reduced, const driver::Compiler& compiler,
                           const Fault& fault, const ReduceOptions& options) {
  constexpr unsigned effort = 40;
  if (fault.result.differences.empty() || fault.method != Method::Run ||
      llvm::StringRef(fault.signature).contains("+optimised"))
    return "";
  Reduction best{reduced, fault};
  shrink(reduced, profileOf(reduced, compiler), {fault.result.location},
         SameFaultTest(compiler, best, options, SameFaultTest::Tolerance::Always).interesting(),
         effort);
  return best.source.text == reduced.text ? ""
                                          : refinedSignatureOf(best.fault, best.source, compiler);
}

} // namespace unwindle::triage
