#include "lowering/proof/history.h"

#include <llvm/ADT/BitVector.h>

namespace unwindle::proof {

using StepKind = History::Step::Kind;

namespace {

/// Puts the steps of one path into the words of `paths::Path`.
class WitnessWriter {
public:
  WitnessWriter(const Terms& terms, const smt::Model& model, const TypeSets& typeSets)
      : terms(terms), model(model), typeSets(typeSets) {}

  void note(const History::Step& step) {
    std::vector<core::Override>& calls = witness.path.overrides;
    switch (step.kind) {
    case StepKind::Ask:
      calls.push_back({core::CalleeId{step.number}, ++counts[step.number], {}});
      isOpen = true;
      break;
    case StepKind::Resume: isOpen = false; break;
    // A path gives one number to a call, so the first that matters is taken.
    case StepKind::Number:
      if (isOpen && model.contains(step.term)) {
        isOpen = false;
        unsigned width = terms.widthOf(step.term);
        uint64_t bits = model.lookup(step.term);
        calls.back().decision = {.fixed = true,
                                 .number = width < 32 ? bits : llvm::SignExtend64(bits, width)};
      }
      break;
    case StepKind::Fixed:
      if (std::exchange(isOpen, false))
        calls.back().decision = {.fixed = true, .number = step.number};
      break;
    case StepKind::Repeat: calls.back().decision = {.repeats = step.number}; break;
    case StepKind::Throw: throwers[step.block] = calls.size() - 1; break;
    case StepKind::Narrow:
      calls[throwers.lookup(step.block)].decision = {indexOf(typeSets[TypeSet{step.number}][0])};
      break;
    case StepKind::Choice: witness.choices.push_back(step.number); break;
    default: break;
    }
  }

  Witness finish() {
    std::erase_if(witness.path.overrides,
                  [](const core::Override& call) { return call.decision == core::Decision{}; });
    return std::move(witness);
  }

private:
  const Terms& terms;
  const smt::Model& model;
  const TypeSets& typeSets;
  Witness witness;
  bool isOpen = false; ///< The last call has no decision yet.
  llvm::DenseMap<uint32_t, uint32_t> counts;
  llvm::DenseMap<Block, size_t> throwers;
};

} // namespace

HistoryStep History::add(HistoryStep previous, Step step) {
  step.previous = previous;
  steps.push_back(step);
  return HistoryStep{static_cast<uint32_t>(steps.size())};
}

std::vector<HistoryStep> History::ancestorsOf(HistoryStep historyStep) const {
  llvm::BitVector isAncestor(indexOf(historyStep) + 1);
  isAncestor.set(indexOf(historyStep));
  std::vector<HistoryStep> ancestors;
  for (int at = indexOf(historyStep); at > 0; at = isAncestor.find_prev(at)) {
    const Step& step = (*this)[ancestors.emplace_back(static_cast<HistoryStep>(at))];
    isAncestor.set(indexOf(step.previous));
    if (step.kind == StepKind::Join)
      isAncestor.set(step.number);
  }
  std::ranges::reverse(ancestors);
  return ancestors;
}

std::vector<uint64_t> History::joinsBefore(HistoryStep historyStep) const {
  std::vector<uint64_t> keys;
  for (HistoryStep ancestor : ancestorsOf(historyStep))
    if ((*this)[ancestor].kind == StepKind::Join)
      keys.push_back((*this)[ancestor].key);
  return keys;
}

std::optional<Witness> History::witness(HistoryStep historyStep, Terms& terms, smt::Solver& solver,
                                        const TypeSets& typeSets) const {
  // Each join gets a variable for "the path comes through here", which keeps the terms shallow.
  llvm::DenseMap<HistoryStep, Term> reached{{HistoryStep::Start, Term::True}};
  std::vector<Term> conditions;
  for (HistoryStep ancestor : ancestorsOf(historyStep)) {
    const Step& step = (*this)[ancestor];
    Term condition = reached.lookup(step.previous);
    if (step.kind == StepKind::Fact) {
      condition = terms.both(condition, step.term);
    } else if (step.kind == StepKind::Equal) {
      condition = terms.both(condition, terms.equal(step.term, Term{step.number}));
    } else if (step.kind == StepKind::Join) {
      Term someWay = terms.either(condition, reached.lookup(HistoryStep{step.number}));
      condition = terms.variable(1);
      conditions.push_back(terms.either(terms.invert(condition), someWay));
    }
    reached[ancestor] = condition;
  }
  conditions.push_back(reached.lookup(historyStep));
  std::optional<smt::Model> model = solver.satisfy(conditions);
  if (!model)
    return std::nullopt;

  std::vector<const Step*> taken;
  while (historyStep != HistoryStep::Start) {
    const Step& step = *taken.emplace_back(&(*this)[historyStep]);
    bool cameTheOtherWay = step.kind == StepKind::Join &&
                           terms.evaluate(reached.lookup(step.previous), [&](Term variable) {
                             return model->lookup(variable);
                           }) == 0;
    historyStep = cameTheOtherWay ? HistoryStep{step.number} : step.previous;
  }
  WitnessWriter writer(terms, *model, typeSets);
  for (const Step* step : llvm::reverse(taken))
    writer.note(*step);
  return writer.finish();
}

} // namespace unwindle::proof
