#include "harness/triage/reduce.h"

#include "harness/crashes.h"
#include "harness/triage/shrink_text.h"
#include "harness/triage/signature.h"
#include "harness/triage/variants.h"
#include "oracle/input_error.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace unwindle::harness {

using reports::Result;

namespace {

bool isCut(const Result& result) {
  return llvm::any_of(result.differences, [](const reports::Difference& difference) {
    return llvm::is_contained(difference.expected, "cut");
  });
}

Clues cluesOf(const Result& result) {
  Clues clues{result.location};
  if (!result.differences.empty()) {
    clues.landmarks = result.differences[0].landmarks;
    clues.callsMade = result.differences[0].callsMade;
    return clues;
  }
  // A compiler often says where it was when it gave up.
  static const llvm::Regex place(":([0-9]+):([0-9]+): (internal compiler )?error");
  core::Location location;
  if (llvm::SmallVector<llvm::StringRef> parts; place.match(result.reason, &parts) &&
                                                !parts[1].getAsInteger(10, location.line) &&
                                                !parts[2].getAsInteger(10, location.column))
    clues.landmarks = {location};
  return clues;
}

/// No cleanup was due, so the rule and the symptom are only the diagnosis's best guess.
bool isVague(const reports::Difference& difference) { return difference.exit == "any"; }

bool isAtSamePlace(const Result& found, const reports::Difference& before) {
  if (found.differences.empty())
    return false;
  const reports::Difference& after = found.differences[0];
  if (isVague(before) && isVague(after))
    return std::ranges::count(before.landmarks, after.location.line, &core::Location::line) != 0;
  return after.rule == before.rule && after.location.line == before.location.line;
}

/// The fault on a path with no needless decision. A second throw or a failed allocation may only
/// disguise a fault, so the symptom may change here, though the place may not.
Fault onPlainestPath(const Source& source, const lowering::Compiler& compiler, Fault fault) {
  if (fault.result.differences.empty() || fault.method != Method::Run || source.isIr() ||
      llvm::count(fault.result.differences[0].path, '#') <
          (isVague(fault.result.differences[0]) ? 1 : 2))
    return fault;
  core::Program program = readCase(source, profileOf(source, compiler)).program;
  paths::Path path = paths::parsePath(fault.result.differences[0].path, program);
  auto attempt = [&](const paths::Path& plainer) {
    Selection selection{.entries = {fault.result.entry},
                        .path = paths::printPath(plainer, program)};
    for (Fault& found : Hearing(Method::Run, source, compiler, selection).faults)
      if (isAtSamePlace(found.result, fault.result.differences[0])) {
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

/// A cleanup that is misplaced or repeated usually is so on every exit. Its case may move to a
/// plainer exit, so that one cause ends under one signature.
size_t plainnessOf(const reports::Difference& difference) {
  return difference.exit == "scope-end" ? 2 : difference.exit == "exception" ? 1 : 0;
}

bool isPlainerFormOf(const Fault& found, const Fault& wanted) {
  if (found.result.differences.empty() || wanted.result.differences.empty())
    return false;
  const reports::Difference& after = found.result.differences[0];
  const reports::Difference& before = wanted.result.differences[0];
  auto isOfVariable = [](core::Rule rule) {
    return rule == core::Rule::ScopeExit || rule == core::Rule::Unwinding;
  };
  return after.symptom == before.symptom &&
         (after.symptom == "out-of-order" || after.symptom == "repeated") &&
         (after.rule == before.rule || (isOfVariable(after.rule) && isOfVariable(before.rule))) &&
         plainnessOf(after) > plainnessOf(before);
}

class Referee {
public:
  Referee(const lowering::Compiler& compiler, const Fault& wanted, Selection selection)
      : compiler(compiler), wanted(wanted), selection(std::move(selection)) {
    this->selection.entries.clear();
    const auto& differences = wanted.result.differences;
    this->selection.trustsEngine =
        !differences.empty() && differences[0].symptom != reports::engineSymptom;
  }

  /// The faults like the wanted one, in entries that are no less sound than the original.
  std::vector<Fault> faultsOf(const Source& source) const {
    std::vector<Fault> faults;
    try {
      if (mayShow(source))
        faults = Hearing(wanted.method, source, compiler, selection).faults;
    } catch (const InputError&) {
      // It has lost its entry, or a callee that the path names.
      return {};
    }
    std::erase_if(faults, [&](const Fault& fault) {
      const Result& before = wanted.result;
      const Result& after = fault.result;
      // Without its `// flags:` line, a case may be for another target.
      return !(fault.isLike(wanted) || isPlainerFormOf(fault, wanted)) ||
             !wanted.signature.starts_with(signaturePrefixOf(compiler, source)) ||
             (after.undefinedPaths != 0 && before.undefinedPaths == 0) ||
             (isCut(after) && !isCut(before)) || (!after.reason.empty() && before.reason.empty());
    });
    return faults;
  }

private:
  /// A candidate that no longer crashes the compiler need not be linked and run.
  bool mayShow(const Source& source) const {
    if (wanted.result.verdict != reports::Verdict::CompilerCrash)
      return true;
    lowering::TemporaryFolder folder;
    return toolchainOf(source, compiler).compile(source, folder, folder / "case.o").has_value();
  }

  const lowering::Compiler& compiler;
  const Fault& wanted;
  Selection selection;
};

/// Whether the text alone must be cut down first, since the oracle cannot take it or would be slow.
bool needsPlainCuts(const Source& source, const Fault& fault) {
  constexpr size_t largestForTree = 200'000;
  return fault.result.verdict == reports::Verdict::CompilerCrash && !source.isIr() &&
         (fault.result.entry == reports::wholeFile || source.isPreprocessed() ||
          source.text.size() > largestForTree);
}

Source withPlainCuts(const Source& source, const lowering::Compiler& compiler, const Fault& fault,
                     const ReduceOptions& options) {
  // A crash on valid code must not become one that follows an error.
  auto followsError = [](const Result& crash) {
    return llvm::Regex(":[0-9]+: (fatal )?error: ").match(crash.compilerOutput);
  };
  Goal goal{.keep = options.keep, .deadline = options.deadline};
  goal.holds = [&](const Source& candidate) -> std::optional<Clues> {
    Result crash = lookForCrash(candidate, compiler, "");
    bool holds =
        Hearing({crash}, Method::Run, candidate, compiler).findLike(fault) &&
        followsError(crash) == followsError(fault.result) &&
        !(compiler.baseline() && lookForCrash(candidate, *compiler.baseline(), "").isFault()) &&
        (!options.accepts || options.accepts(candidate));
    return holds ? std::optional(Clues{}) : std::nullopt;
  };
  Source start = source;
  // Macros and headers keep their text from being cut.
  lowering::TemporaryFolder folder;
  lowering::Outcome expanded =
      lowering::run({toolchainOf(source, compiler).commandToRead(source, folder, {"-E", "-P"})});
  std::string flags = llvm::join(lowering::flagsOf(source), " ");
  if (Source plain{source.path, (flags.empty() || source.isC() ? "" : "// flags: " + flags + "\n") +
                                    expanded.output};
      expanded.succeeded() && goal.holds(plain))
    start = plain;
  return shrinkText(start, goal);
}

Reduction reduceAsRead(const Source& source, const lowering::Compiler& compiler, const Fault& fault,
                       const ReduceOptions& options) {
  Fault wanted = options.selection.path ? fault : onPlainestPath(source, compiler, fault);
  Referee referee(compiler, wanted, options.selection);
  Fault best = wanted;
  Goal goal{.keep = options.keep, .deadline = options.deadline};
  goal.holds = [&](const Source& candidate) -> std::optional<Clues> {
    std::vector<Fault> faults = referee.faultsOf(candidate);
    if (faults.empty() || (options.accepts && !options.accepts(candidate)))
      return std::nullopt;
    auto plainer =
        llvm::find_if(faults, [&](const Fault& each) { return isPlainerFormOf(each, wanted); });
    if (plainer != faults.end())
      wanted = *plainer;
    best = plainer == faults.end() ? faults[0] : wanted;
    return cluesOf(best.result);
  };
  // One crash ends the compilation of a whole batch, and a given path fits only one candidate.
  if (fault.result.verdict == reports::Verdict::Miscompiled && !options.selection.path)
    goal.screen = [&](const Source& batch) {
      std::vector<std::string> entries;
      for (const Fault& found : referee.faultsOf(batch))
        entries.push_back(found.result.entry);
      return entries;
    };
  Source reduced = source.isIr() ? shrinkIr(source, goal)
                                 : shrink(source, profileOf(source, compiler),
                                          cluesOf(wanted.result), goal, options.effort);
  if (options.deadline && std::chrono::steady_clock::now() >= *options.deadline)
    return {std::move(reduced), std::move(best), /*isFinished=*/false};
  // What only a proof found in the whole case, a run may show in the small one.
  if (best.method == Method::Prove)
    best = Hearing(Method::Run, reduced, compiler, {}).findLike(best).value_or(best);
  if (!source.isIr())
    best.signature = refinedSignatureOf(best, reduced, compiler);
  return {std::move(reduced), std::move(best)};
}

} // namespace

Reduction reduce(const Source& source, const lowering::Compiler& compiler, const Fault& fault,
                 const ReduceOptions& options) {
  if (!needsPlainCuts(source, fault))
    return reduceAsRead(source, compiler, fault, options);
  Source cut = withPlainCuts(source, compiler, fault, options);
  Fault again = Hearing(Method::Run, cut, compiler, {}).findLike(fault).value_or(fault);
  if (again.result.entry != reports::wholeFile)
    return reduceAsRead(cut, compiler, again, options);
  return {cut, again, !options.deadline || std::chrono::steady_clock::now() < *options.deadline};
}

} // namespace unwindle::harness
