#include "harness/triage/reduce/same_fault.h"

#include "harness/check/crashes.h"
#include "harness/triage/identity/signature.h"
#include "harness/triage/identity/variants.h"
#include "oracle/input_error.h"

#include <llvm/Support/Regex.h>

namespace unwindle::triage {

using records::Difference;
using records::Result;
using records::Verdict;

namespace {

constexpr size_t sparePaths = 12;
// One candidate that loops for ever could take minutes to judge.
constexpr size_t forksForHint = 4'000;

bool isCut(const Result& result) {
  return llvm::any_of(result.differences, [](const Difference& difference) {
    return llvm::is_contained(difference.expected, "cut");
  });
}

bool isAsSound(const Result& after, const Result& before) {
  return (after.undefinedPaths == 0 || before.undefinedPaths != 0) &&
         (!isCut(after) || isCut(before)) && (after.reason.empty() || !before.reason.empty());
}

/// A cleanup that is misplaced or repeated usually is so on every exit. Its case may move to a
/// plainer exit, so that one cause ends under one signature.
size_t plainnessOf(const Difference& difference) {
  return difference.exit == "scope-end" ? 2 : difference.exit == "exception" ? 1 : 0;
}

bool isPlainerFormOf(const Fault& found, const Fault& wanted) {
  if (found.result.differences.empty() || wanted.result.differences.empty())
    return false;
  const Difference& after = found.result.differences[0];
  const Difference& before = wanted.result.differences[0];
  auto isOfVariable = [](core::Rule rule) {
    return rule == core::Rule::ScopeExit || rule == core::Rule::Unwinding;
  };
  return after.symptom == before.symptom &&
         (after.symptom == "out-of-order" || after.symptom == "repeated") &&
         (after.rule == before.rule || (isOfVariable(after.rule) && isOfVariable(before.rule))) &&
         plainnessOf(after) > plainnessOf(before);
}

} // namespace

Hints hintsOf(const Result& result) {
  Hints hints{result.location};
  if (!result.differences.empty()) {
    hints.landmarks = result.differences[0].landmarks;
    hints.callsMade = result.differences[0].callsMade;
    return hints;
  }
  // A compiler often says where it was when it gave up.
  static const llvm::Regex place(":([0-9]+):([0-9]+): (internal compiler )?error");
  core::Location location;
  if (llvm::SmallVector<llvm::StringRef> parts; place.match(result.reason, &parts) &&
                                                !parts[1].getAsInteger(10, location.line) &&
                                                !parts[2].getAsInteger(10, location.column))
    hints.landmarks = {location};
  return hints;
}

SameFaultTest::SameFaultTest(const driver::Compiler& compiler, Reduction& best, ReduceOptions given,
                             Tolerance tolerance)
    : compiler(compiler), best(best), options(std::move(given)), tolerance(tolerance),
      original(best.fault.result) {
  options.checkOptions.entries.clear();
  options.checkOptions.keepsHeaders = true;
  options.checkOptions.trustsEngine =
      !original.differences.empty() && original.engineAtFault().empty();
}

InterestingnessTest SameFaultTest::interesting() {
  InterestingnessTest interesting{
      .holds = [this](const Source& candidate) { return consider(candidate); },
      .keep = options.keep,
      .deadline = options.deadline};
  // One crash ends the compilation of a whole batch, and a given path fits only one candidate.
  if (original.verdict == Verdict::Miscompiled && !options.checkOptions.path)
    interesting.screen = [this](const Source& batch) {
      std::vector<std::string> entries;
      for (const Fault& found : faultsOf(batch, screening()))
        entries.push_back(found.result.entry);
      return entries;
    };
  return interesting;
}

std::optional<Hints> SameFaultTest::consider(const Source& candidate) {
  std::vector<Fault> faults = faultsOf(candidate, options.checkOptions);
  if (faults.empty() || (options.accepts && !options.accepts(candidate)))
    return std::nullopt;
  Fault chosen = *std::ranges::max_element(faults, {}, [&](const Fault& each) {
    return std::tuple(each.result.differences.empty() || !each.result.differences[0].startsAsKnown,
                      isPlainerFormOf(each, best.fault), each.isLike(best.fault));
  });
  best = {candidate, std::move(chosen)};
  return hintsOf(best.fault.result);
}

check::CheckOptions SameFaultTest::screening() const {
  check::CheckOptions quick = options.checkOptions;
  quick.skipsRerun = true;
  quick.forkLimit = forksForHint;
  // Judging is most of a batch's cost, and a smaller case seldom has its wrong path later.
  if (const auto& differences = best.fault.result.differences; !differences.empty())
    quick.budget = std::min<size_t>(quick.budget, sparePaths + (differences[0].pathNumber * 3 / 2));
  return quick;
}

bool SameFaultTest::willDo(const Fault& found) const {
  const Fault& wanted = best.fault;
  // Its rule and symptom are then those of the known bug, which a smaller case may lose.
  bool isDisguised =
      !wanted.result.differences.empty() && wanted.result.differences[0].startsAsKnown;
  return found.isLike(wanted) || isPlainerFormOf(found, wanted) ||
         (isDisguised && !found.result.differences.empty()) ||
         (tolerance != Tolerance::None && found.isNear(wanted) &&
          (tolerance == Tolerance::Always || wanted.result.differences[0].isGuess));
}

/// Those that will do, in entries that are no less sound than the original.
std::vector<Fault> SameFaultTest::faultsOf(const Source& source,
                                           const check::CheckOptions& checkOptions) const try {
  // Without its `// flags:` line, a case may be for another target.
  if (!best.fault.signature.starts_with(signaturePrefixOf(compiler, source)))
    return {};
  std::vector<Fault> faults =
      original.verdict == Verdict::CompilerCrash
          ? crashOf(source)
          : CheckOutcome(best.fault.method, source, compiler, checkOptions).faults;
  std::erase_if(faults, [&](const Fault& fault) {
    return fault.isKnown() || !willDo(fault) || !isAsSound(fault.result, original);
  });
  return faults;
} catch (const InputError&) {
  // It has lost its entry, or a callee that the path names.
  return {};
}

/// Nothing is linked or run, unless the crash is the engine's or must be compared.
std::vector<Fault> SameFaultTest::crashOf(const Source& source) const {
  if (source.isIr() || compiler.baseline() || compiler.isBackEnd() ||
      !original.engineAtFault().empty())
    return CheckOutcome(Method::Run, source, compiler, options.checkOptions).faults;
  Result crash = check::lookForCrash(source, compiler, "");
  if (!crash.isFault())
    return {};
  Profile profile = profileOf(source, compiler);
  profile.keepsHeaders = true;
  check::ExploredCase testCase(source, readCase(source, profile), options.checkOptions);
  for (const check::ExploredCase::ExploredEntry& explored : testCase.entries) {
    crash.undefinedPaths += explored.exploration.undefinedPaths;
    crash.location = explored.entry.location;
  }
  return CheckOutcome({crash}, Method::Run, source, compiler).faults;
}

} // namespace unwindle::triage
