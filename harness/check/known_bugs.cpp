#include "harness/check/known_bugs.h"

#include "harness/check/check.h"
#include "harness/known/derived.h"
#include "lowering/driver/flags.h"

#include <llvm/ADT/SmallVectorExtras.h>

namespace unwindle::check {

using driver::Compiler;
using judge::Judgement;
using known::DerivedModel;
using known::ModelSet;

namespace {

constexpr uint32_t pathsOfControl = 64;

/// Once a bug has changed the course of a path, its decisions may fall on calls that they do not
/// fit. The judge leaves out the rest of such a path for any program.
bool isAccepted(const Judgement& judgement) {
  return judgement.outcome == Judgement::Outcome::Right ||
         (judgement.stopReason && judgement.stopReason->isUnspecified);
}

bool isUndefined(const Judgement& judgement) {
  return judgement.stopReason && judgement.stopReason->status == machine::Status::Undefined &&
         !judgement.stopReason->isUnspecified;
}

/// Holds some models to the traces of one case.
class ModelTest {
public:
  using Candidates = std::function<std::vector<DerivedModel>(const core::Program&)>;

  /// With `isCertain`, a model is refuted by a right trace that it calls wrong.
  ModelTest(const Source& source, const Compiler& compiler, CheckOptions options,
            const Candidates& candidatesFor, bool isCertain) {
    std::optional<known::ModelledProgram> program;
    const ExploredCase* lastCase = nullptr;
    options.observe = [&](const JudgedPath& judged) {
      if (judged.isKnown || (judged.isRight && !isCertain))
        return;
      if (std::exchange(lastCase, &judged.testCase) != &judged.testCase) {
        candidates = candidatesFor(judged.testCase.code.program);
        explained.resize(candidates.size());
        isRefuted.resize(candidates.size());
        program.emplace(judged.testCase.code.program,
                        llvm::map_to_vector(candidates, std::mem_fn(&DerivedModel::model)),
                        isCertain);
      }
      for (auto [index, candidate] : llvm::enumerate(candidates)) {
        if (isRefuted[index])
          continue;
        Judgement judgement = program->judge(ModelSet(candidates.size()).set(index), judged.entry,
                                             judged.path, judged.observed);
        if (judged.isRight)
          isRefuted[index] = judgement.outcome == Judgement::Outcome::Wrong;
        else
          explained[index] +=
              isAccepted(judgement) || (candidate.corrupts && isUndefined(judgement)) ? 1 : 0;
      }
    };
    try {
      results = check(source, {&compiler, 1}, options);
    } catch (const InputError&) {
      // Under this compiler's flags the case is not valid, and so shows nothing.
      results.clear();
    }
  }

  /// The first that explains the most, if any explains a fault.
  const DerivedModel* best() const {
    std::optional<size_t> found;
    for (size_t index = 0; index < candidates.size(); ++index)
      if (!isRefuted[index] && explained[index] > (found ? explained[*found] : 0))
        found = index;
    return found && llvm::any_of(results, std::mem_fn(&records::Result::isFault))
               ? &candidates[*found]
               : nullptr;
  }

  std::vector<records::Result> results;
  std::vector<DerivedModel> candidates;
  std::vector<unsigned> explained;
  std::vector<bool> isRefuted;
};

driver::Flags targetAndLevelOf(const Source& source) {
  driver::Flags flags = driver::flagsOf(source);
  std::erase_if(flags, [](llvm::StringRef flag) {
    return !flag.starts_with("--target=") && !flag.starts_with("-O");
  });
  return flags;
}

} // namespace

KnownBugs::KnownBugs(known::Bugs given) : bugs(std::move(given)) {
  known::Bugs modelled;
  llvm::copy_if(bugs, std::back_inserter(modelled),
                [](const known::Bug& bug) { return bug.model; });
  if (modelled.size() != bugs.size())
    shipped = std::make_shared<KnownBugs>(std::move(modelled));
}

const KnownBugs::Experiment& KnownBugs::reproduce(const known::Bug& bug, const Source& reproducer,
                                                  const Compiler& compiler,
                                                  const Source& beside) const {
  driver::Flags flags = targetAndLevelOf(beside);
  std::unique_lock lock(mutex);
  Slot& slot = slots[{&reproducer, compiler.command(), flags}];
  lock.unlock();
  std::call_once(slot.once, [&] {
    auto candidatesFor = [&](const core::Program& program) -> std::vector<DerivedModel> {
      if (bug.model)
        return {{bug.name, bug.model, bug.corrupts}};
      std::vector<DerivedModel> all = known::deriveModels(program);
      std::erase_if(all, [&](const DerivedModel& each) { return each.name != bug.derivedModel; });
      return all;
    };
    Compiler alone = compiler.withoutBaseline();
    ModelTest test(reproducer,
                   flags.empty()
                       ? alone
                       : alone.variant(driver::joinCommand(driver::withMore(alone.words(), flags))),
                   {.known = bug.isShipped ? nullptr : shipped}, candidatesFor, !bug.model);
    if (const DerivedModel* best = test.best())
      slot.experiment = {{}, best->model, best->corrupts};
    slot.experiment.results = std::move(test.results);
  });
  return slot.experiment;
}

std::string KnownBugs::generalize(const Source& source, const Compiler& compiler,
                                  std::span<const Source> controls) const {
  Compiler alone = compiler.withoutBaseline();
  ModelTest test(source, alone, {.known = shipped}, known::deriveModels, true);
  if (!test.best())
    return "";
  for (size_t index = 0; index < test.candidates.size(); ++index)
    test.isRefuted[index] = test.isRefuted[index] || test.explained[index] == 0;
  // A wider model wins only if the controls show faults that the narrower ones leave out.
  bool isTested = false;
  for (const Source& control : controls) {
    std::vector<size_t> left;
    std::vector<DerivedModel> candidates;
    for (auto [index, candidate] : llvm::enumerate(test.candidates))
      if (!test.isRefuted[index]) {
        left.push_back(index);
        candidates.push_back(candidate);
      }
    if (left.empty())
      break;
    ModelTest trial(
        control, alone, {.budget = pathsOfControl, .keepsHeaders = true, .known = shipped},
        [&](const core::Program&) { return candidates; }, true);
    for (auto [index, isRefuted, explained] : llvm::zip(left, trial.isRefuted, trial.explained)) {
      isTested = true;
      test.isRefuted[index] = isRefuted;
      test.explained[index] += explained;
    }
  }
  return isTested && test.best() ? test.best()->name : "";
}

Explainer::Explainer(const KnownBugs& list, const ExploredCase& testCase, const Compiler& compiler,
                     unsigned majorVersion)
    : list(list), testCase(testCase), compiler(compiler) {
  std::vector<known::Model> models;
  for (const known::Bug& bug : list.bugs) {
    if (!bug.isFor(compiler.familyName(), majorVersion) ||
        (!bug.model && (bug.derivedModel.empty() || !experimentOn(bug).model)))
      continue;
    bugs.push_back(&bug);
    models.push_back(bug.model ? bug.model : experimentOn(bug).model);
    corrupting.push_back(bug.model ? bug.corrupts : experimentOn(bug).corrupts);
  }
  mended.resize(bugs.size());
  program.emplace(testCase.code.program, models);
}

bool Explainer::dropMended(const ModelSet& models) {
  ModelSet before = mended;
  for (unsigned index : models.set_bits())
    mended[index] = !experimentOn(*bugs[index]).model;
  triggered.reset(mended);
  return mended != before;
}

Explainer::Explanation Explainer::explain(const core::Entry& entry, const paths::Path& path,
                                          const judge::Trace& observed,
                                          const Judgement& judgement) {
  if (std::exchange(lastEntry, &entry) != &entry) {
    triggered = program->modelsFor(entry);
    triggered.reset(mended);
    lastFound.clear();
  }
  const judge::Trace::Item& end = observed[observed.size() - 1];
  bool hasCrashed =
      end.kind == core::EventKind::End && end.id == core::indexOf(core::Ending::Crash);
  bool getsFurther = false;
  auto explains = [&](ModelSet models) {
    for (size_t index = 0; index < models.size(); ++index)
      models[index] = models[index] && (hasCrashed || !bugs[index]->alwaysCrashes);
    if (models.none())
      return false;
    Judgement again = program->judge(models, entry, path, observed);
    getsFurther = again.outcome == Judgement::Outcome::Wrong && again.followed > judgement.followed;
    bool mayGoOn = llvm::any_of(models.set_bits(), [&](unsigned index) {
      return corrupting[index] && !bugs[index]->alwaysCrashes;
    });
    // Undefined behaviour counts only if it comes of a bug that corrupts.
    if (isUndefined(again))
      return models.anyCommon(corrupting) && (mayGoOn || again.followed + 1 == observed.size()) &&
             !isUndefined(program->judge(models.reset(corrupting), entry, path, observed));
    // What is left may be a difference that blames nobody.
    return isAccepted(again) || (getsFurther && program->isDisputed(again, entry, path, observed));
  };
  while (lastFound.count() != 1 || !explains(lastFound)) {
    ModelSet needed = triggered;
    if (!explains(needed))
      return {.startsAsKnown = getsFurther};
    for (size_t index = needed.size(); index-- != 0;)
      if (needed[index] && explains(ModelSet(needed).reset(index)))
        needed.reset(index);
    if (!dropMended(needed)) {
      lastFound = needed;
      break;
    }
  }
  Explanation explanation;
  for (unsigned index : lastFound.set_bits())
    explanation.bugs.push_back(*bugs[index]);
  return explanation;
}

} // namespace unwindle::check
