#include "harness/check/compiler_run.h"

#include "harness/check/crashes.h"
#include "harness/check/difference.h"
#include "harness/check/isolation.h"
#include "harness/check/reference_check.h"
#include "harness/check/runtime_probes.h"
#include "harness/targets/c_library.h"
#include "oracle/judge/render.h"
#include "reports/render/unimplemented.h"

#include <fmt/format.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/StringRef.h>

namespace unwindle::check {

using driver::Failure;
using judge::Judgement;
using machine::Status;
using records::Verdict;

namespace {

// As many as the default budget has paths, so that one bug at many sites does not hide another.
constexpr size_t suspectsPerEntry = paths::defaultBudget;

} // namespace

CompilerRun::CompilerRun(const ExploredCase& testCase, const targets::Environment& environment,
                         const driver::Compiler& compiler, driver::Toolchain toolchain,
                         CheckOptions given)
    : testCase(testCase), compiler(compiler), options(std::move(given)),
      build(std::move(toolchain), environment) {
  compiler.keepAlive(build.target);
  build.skipsStartup = testCase.translated.skipsStartup;
  build.trustsEngine = options.trustsEngine;
  for (const auto& [index, entry, exploration, isLowerable] : testCase.entries) {
    Progress& progress = entries.emplace_back();
    progress.result = {.file = testCase.source.path,
                       .entry = entry.name,
                       .compiler = compiler.command(),
                       .family = std::string(compiler.familyName()),
                       .location = entry.location,
                       .undefinedPaths = exploration.undefinedPaths,
                       .exhaustive = exploration.exhaustive,
                       .unreachedLines = exploration.unreachedLines,
                       .leftOut = exploration.leftOut,
                       .situations = exploration.situations};
    progress.stopReason = exploration.stopReason;
    if (core::isWindows(testCase.code.program.platform))
      progress.result.ranOn = build.target->runtime().name;
    progress.runs = isLowerable && targets::canEnter(entry.signature, testCase.code.program);
    if (isLowerable && !progress.runs)
      progress.stopReason = {Status::Unsupported,
                             "an entry with very large or over-aligned arguments", entry.location};
    // [basic.start.main]: there the implementation says how a program starts and ends.
    if (entry.isMain && build.toolchain.isFreestanding) {
      progress.runs = false;
      progress.stopReason = {Status::Unsupported, "main under -ffreestanding", entry.location};
    }
  }
}

void CompilerRun::refuse(Progress& progress, const Failure& failure) const {
  records::Result& result = progress.result;
  progress.runs = result.exhaustive = false;
  progress.stopReason.reset();
  result.verdict = Verdict::Inconclusive;
  result.reason = failure.summary;
  result.gotNoAnswer = failure.kind == Failure::Kind::NoAnswer;
  result.lackedSpace = failure.cause == Failure::Cause::FullDisk;
  result.isInvalidModule = failure.cause == Failure::Cause::InvalidModule;
  result.engine = failure.engine;
  if (failure.kind == Failure::Kind::Crashed) {
    noteCrash(result, failure);
  } else if (failure.kind == Failure::Kind::Unimplemented) {
    result.verdict = Verdict::Unsupported;
    result.reason = render::unimplemented(failure.summary);
    result.unimplementedFeature = failure.summary;
  } else if (failure.kind == Failure::Kind::Rejected ||
             failure.kind == Failure::Kind::OmitsDefinition) {
    if (Excuse excuse = excuses.forRefusal(failure))
      result.reason += "; " + *excuse;
    else
      result.verdict = Verdict::Rejected;
  }
  if (records::blamesCompiler(result.verdict))
    result.compilerOutput = failure.details;
}

bool CompilerRun::canTrustRuntime(Progress& progress, machine::Hazards hazards) const {
  machine::Hazards flaws =
      hazards == 0 || options.trustsRuntime ? 0 : hazards & flawsOf(*build.target);
  if (flaws != 0 && !progress.stopReason)
    progress.stopReason = {Status::OverLimit, explainFlaws(flaws, *build.target),
                           progress.result.location};
  return flaws == 0;
}

std::optional<Failure> CompilerRun::runAllBut(const std::map<uint32_t, Failure>& failures) {
  std::vector<targets::NativeRun> runs;
  for (auto [explored, progress] : llvm::zip(testCase.entries, entries)) {
    if (auto failure = failures.find(explored.index);
        failure != failures.end() && explored.isLowerable)
      refuse(progress, failure->second);
    for (auto [path, hazards] : llvm::zip(explored.exploration.paths, explored.exploration.hazards))
      if (progress.runs && canTrustRuntime(progress, hazards))
        runs.push_back({explored.index, &path});
  }
  if (runs.empty())
    return std::nullopt;
  std::variant<targets::TraceReader, Failure> outcome = build.run(runs, false);
  if (const auto* failure = std::get_if<Failure>(&outcome))
    return *failure;
  traces.emplace(std::get<targets::TraceReader>(std::move(outcome)));
  return std::nullopt;
}

void CompilerRun::buildAndRun() {
  std::map<uint32_t, Failure> failures = buildWhatWorks(testCase, build);
  std::vector<uint32_t> built;
  for (auto [explored, progress] : llvm::zip(testCase.entries, entries)) {
    progress.result.hasCompiled = !failures.contains(explored.index);
    if (progress.result.hasCompiled)
      built.push_back(explored.index);
  }
  std::optional<Failure> failure = runAllBut(failures);
  if (failure && failure->kind != Failure::Kind::NoAnswer)
    failure = runAllBut(loadWhatWorks(testCase, build, std::move(built), *failure));
  for (Progress& progress : entries)
    if (failure && progress.runs)
      refuse(progress, *failure);
}

void CompilerRun::judgeNext(judge::Judge& judge, size_t entry, size_t pathNumber) {
  Progress& progress = entries[entry];
  const paths::Exploration& exploration = testCase.entries[entry].exploration;
  const paths::Path& path = exploration.paths[pathNumber];
  if (!progress.runs || !canTrustRuntime(progress, exploration.hazards[pathNumber]))
    return;
  if (!traces->next(observed)) {
    progress.stopReason = {Status::OverLimit, "the native traces are damaged",
                           progress.result.location};
    return;
  }
  Judgement judgement = judge.judge(observed, habits);
  if (judgement.outcome == Judgement::Outcome::NotJudged) {
    progress.result.undefinedPaths += judgement.stopReason->status == Status::Undefined ? 1 : 0;
    // The first path has no exception, so an entry never passes with nothing judged.
    if (!progress.stopReason && (!judgement.stopReason->isUnspecified || pathNumber == 0))
      progress.stopReason = judgement.stopReason;
    return;
  }
  if (!canTrustRuntime(progress, judgement.hazards))
    return;
  ++progress.result.paths;
  const core::Entry& function = testCase.entries[entry].entry;
  bool isRight = judgement.outcome == Judgement::Outcome::Right;
  auto [bugs, startsAsKnown] = findKnownBugs(function, path, judgement);
  if (options.observe)
    options.observe({testCase, function, path, observed, isRight, !bugs.empty()});
  if (options.recordsPaths) {
    judge::Rendering shown =
        judge::render(testCase.code, function, path, observed, judge::Detail::Calls);
    progress.result.records[paths::printPath(path, testCase.code.program)] = {
        isRight, llvm::hash_combine_range(shown.tokens),
        !bugs.empty() && llvm::all_of(bugs, [&](const records::ListedBug& bug) {
          // After one that corrupts, the rest of the trace has not been judged.
          return bug.isShipped &&
                 !std::ranges::find(options.known->bugs, bug.name, &known::Bug::name)->corrupts;
        })};
  }
  if (isRight)
    return;
  ++progress.result.wrongPaths;
  // A needless second throw shortens a trace, but disguises its fault.
  std::tuple rank(!bugs.empty(), startsAsKnown,
                  (path.overrides.size() * core::callLimit) + observed.size());
  uint64_t key = judgement.symptom;
  for (const records::ListedBug& bug : bugs)
    key = core::mix(key, core::hashText(bug.name.c_str()));
  auto [kept, isNew] = progress.suspects.try_emplace(key);
  if (isNew || rank < kept->second.rank)
    kept->second = {&path, rank, options.skipsRerun ? observed : judge::Trace()};
}

Explainer::Explanation CompilerRun::findKnownBugs(const core::Entry& entry, const paths::Path& path,
                                                  const Judgement& judgement) {
  // The models are of front ends, which the reference lowering goes around.
  if (!options.known || judgement.outcome != Judgement::Outcome::Wrong ||
      testCase.inputForm.isLowered())
    return {};
  if (!explainer)
    explainer.emplace(*options.known, testCase, compiler, build.toolchain.majorVersion);
  return explainer->explain(entry, path, observed, judgement);
}

void CompilerRun::confirmSuspects(judge::Judge& judge) {
  std::vector<targets::NativeRun> runs;
  std::vector<size_t> owners;
  std::vector<judge::Trace> seen;
  for (auto [position, progress] : llvm::enumerate(entries)) {
    auto suspects = llvm::to_vector(llvm::make_second_range(progress.suspects));
    std::ranges::sort(suspects, {},
                      [](const Suspect& suspect) { return std::pair(suspect.rank, suspect.path); });
    for (const Suspect& suspect : llvm::ArrayRef(suspects).take_front(suspectsPerEntry)) {
      runs.push_back({testCase.entries[position].index, suspect.path});
      owners.push_back(position);
      seen.push_back(suspect.trace);
    }
  }
  if (runs.empty())
    return;
  if (!options.skipsRerun) {
    std::variant<targets::TraceReader, Failure> outcome = build.run(runs, true);
    seen.clear();
    for (auto* reader = std::get_if<targets::TraceReader>(&outcome);
         reader && reader->next(observed);)
      seen.push_back(observed);
  }
  for (auto [number, run, owner, trace] : llvm::zip(llvm::seq(runs.size()), runs, owners, seen)) {
    observed = std::move(trace);
    const core::Entry& entry = testCase.entries[owner].entry;
    judge.select(entry, *run.path);
    Judgement judgement = judge.judge(observed, habits);
    if (judgement.outcome != Judgement::Outcome::Wrong ||
        !canTrustRuntime(entries[owner], judgement.hazards))
      continue;
    judge::Diagnosis diagnosis =
        judge::diagnose(testCase.code, entry, *run.path, observed, judgement, habits);
    if (Excuse excuse = excuses.forAssumption(diagnosis)) {
      entries[owner].assumption = *excuse;
      diagnosis.settled = false;
    }
    records::Result& result = entries[owner].result;
    records::Difference difference =
        describeDifference(testCase, entry, *run.path, observed, diagnosis, result.compiler);
    difference.pathNumber = run.path - testCase.entries[owner].exploration.paths.data();
    if (const std::string* configuration = build.engineFaultIn(number)) {
      difference.symptom = records::engineSymptom;
      difference.summary = fmt::format("Cranelift ({}) is at fault, and not the compiler: {}",
                                       *configuration, difference.summary);
      difference.engine = *configuration;
    } else {
      auto [bugs, startsAsKnown] = findKnownBugs(entry, *run.path, judgement);
      difference.known = std::move(bugs);
      difference.startsAsKnown = startsAsKnown;
    }
    if (options.recordsPaths ||
        llvm::none_of(result.differences, [&](const records::Difference& other) {
          return other.cause() == difference.cause();
        }))
      result.differences.insert(diagnosis.settled ? std::ranges::find(result.differences, false,
                                                                      &records::Difference::settled)
                                                  : result.differences.end(),
                                std::move(difference));
  }
}

void CompilerRun::settle(Progress& progress) {
  records::Result& result = progress.result;
  if (progress.stopReason) {
    result.verdict = progress.stopReason->status == Status::Unsupported ? Verdict::Unsupported
                                                                        : Verdict::Inconclusive;
    result.reason = explain(*progress.stopReason);
    result.location = progress.stopReason->location;
    result.exhaustive = false;
  } else if (result.wrongPaths != 0) {
    result.verdict = Verdict::Inconclusive;
    if (result.differences.empty())
      result.reason = "a trace was wrong among the other paths, and not when its path ran alone";
    else if (!result.differences[0].settled)
      result.reason = progress.assumption;
  }
  if (!result.differences.empty() && result.differences[0].settled)
    result.verdict = Verdict::Miscompiled;
}

Excuse CompilerRun::excuseFor(const ExploredCase::ExploredEntry& explored) {
  if (!symbols)
    symbols = targets::symbolsOf(build.folder / "case.o");
  if (std::optional<std::string> clash = targets::clashWithSystem(testCase.code.program, *symbols))
    return fmt::format(
        "something else has the name '{}' too, and the link does not keep the two apart", *clash);
  Excuse excuse = excuses.forWrongTrace(explored.index);
  return excuse || !testCase.inputForm.isLowered() ? excuse
                                                   : doubtAboutReference(testCase, explored);
}

std::vector<records::Result> CompilerRun::conclude(judge::Judge& judge) {
  confirmSuspects(judge);
  std::vector<records::Result> results;
  for (auto [explored, progress] : llvm::zip(testCase.entries, entries)) {
    settle(progress);
    if (progress.result.verdict == Verdict::Miscompiled)
      if (Excuse excuse = excuseFor(explored))
        progress.result.withdrawBlame(*excuse);
    if (testCase.source.isCoreText())
      progress.result.location = {};
    results.push_back(std::move(progress.result));
  }
  if (std::ranges::count(results, Verdict::CompilerCrash, &records::Result::verdict) == 0)
    if (std::optional<Failure> crash = build.flakyCrash()) {
      records::Result& whole = results.emplace_back(resultOnWhole(testCase.source, compiler, ""));
      noteCrash(whole, *crash);
      whole.reason += "; it did not crash again on the same input";
      whole.isFlaky = true;
    }
  return results;
}

} // namespace unwindle::check
