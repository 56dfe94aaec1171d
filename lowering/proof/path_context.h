#pragma once

// The way that one run takes from a cut point. An interpreter asks here whenever it could go more
// than one way, and gets one answer. The search gets the others by running again with another
// script, so an interpreter is plain code that never forks.

#include "lowering/proof/history.h"

#include <map>

namespace unwindle::proof {

struct Pick {
  uint64_t taken;
  uint32_t options;
  /// The left side's latitude: one option that works is enough.
  bool isFree = false;
};
using Script = llvm::SmallVector<Pick, 8>;

/// The CPU time that this thread has used.
double threadSeconds();

class PathContext {
public:
  /// With a witness, the environment follows its path and every number is a constant.
  PathContext(const Interface& interface, Terms& terms, smt::Solver& solver,
              const Witness* witness = nullptr)
      : interface(interface), terms(terms), solver(solver), witness(witness) {}

  /// Takes the picks of the script, and adds the first option of each later one to it.
  void follow(State& on, Script& picks);
  /// The variables of the runs before this are no longer given out again.
  void beginCutPoint() { variables.clear(); }
  bool isConcrete() const { return witness != nullptr; }

  bool decide(Term condition);
  /// One of the few values that the term may have.
  uint64_t settle(Term term, std::string_view what);
  /// Every option must be followed.
  uint32_t pickEach(uint32_t options) { return pick({0, options}); }
  uint32_t chooseLatitude(Side which, uint32_t options, uint32_t preferred);
  /// Any value. `name` tells it from the others since the last cut point.
  Term anyValue(unsigned width, uint64_t name);
  void note(History::Step step) { state->historyStep = history.add(state->historyStep, step); }

  /// What the environment does at one call. Both sides get the same.
  class Decision {
  public:
    /// A call that `isResumed` has raised an exception, and a filter has let it go on.
    Decision(PathContext& pathContext, core::CalleeId callee, bool isResumed = false);
    /// The types that it may throw now, if it throws.
    std::optional<TypeSet> thrown(const core::Stub& stub);
    bool isNull();
    /// Whether the entry is called again.
    bool isAffirmed();
    /// The one of these earlier arguments that this one repeats, if any.
    std::optional<uint32_t> repeated(llvm::ArrayRef<uint32_t> earlier);
    // These two are of use only with a witness.
    const core::Decision& given() const { return concrete; }
    core::KnownObject name() const {
      return {indexOf(callee), pathContext.callCounts.lookup(callee)};
    }
    /// As the type is in memory. A bool is one bit.
    Term number(uint32_t index, core::Type type, uint64_t mask);

    /// What no path can say, and so is zero on each: whether a value is poison, or how an object
    /// lies.
    Term unknown(uint32_t index, unsigned width);

    /// For the one object that a call may make.
    const Block block;

  private:
    PathContext& pathContext;
    core::CalleeId callee;
    core::Decision concrete;
    bool isResumed;
    std::optional<bool> null;
  };

  /// Records that the exception's type is one of these, and makes it up once only one is left.
  void narrow(SideState& side, Block exception, TypeSet types);

  const Interface& interface;
  Terms& terms;
  smt::Solver& solver;
  TypeSets typeSets;
  History history;
  State* state = nullptr;
  /// Which of the right side's allocations since the last event has failed, from 1.
  std::optional<uint32_t> failedAllocation;
  /// Each call gives every watched cell that it may write any value. No path can say all that.
  bool overwritesWatches = false;

  bool hasGuessed = false; ///< With a witness: `anyValue` has picked one.

private:
  uint64_t pick(Pick first);
  bool isReplaying() const { return nextPick < script->size(); }
  void makeUp(SideState& side, Block exception, core::TypeId type);

  const Witness* witness;
  Script* script = nullptr;
  size_t nextPick = 0;
  std::map<std::pair<uint64_t, unsigned>, Term> variables;
  // Only with a witness.
  llvm::DenseMap<core::CalleeId, uint32_t> callCounts;
  size_t nextChoice = 0;
  core::Decision lastThrow;
  llvm::DenseMap<size_t, core::Decision> decisionsByDepth;
};

constexpr unsigned widthOf(core::Type type) {
  return type == core::Type::Bool ? 1 : 8 * core::sizeOf(type);
}

/// What the environment puts in a cell. `number` gives the value of one that is decided.
Term fillingOf(Terms& terms, const core::Cell& cell, llvm::function_ref<Term()> number);

} // namespace unwindle::proof
