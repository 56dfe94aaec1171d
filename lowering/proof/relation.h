#pragma once

// The relation at a cut point is a set of states, each with variables. Equalities between the two
// sides are variables that they share. Only `isInstance` has to be right for a proof to be sound:
// the rest guesses, and has its guesses checked by it.

#include "lowering/proof/path_context.h"

namespace unwindle::proof {

/// A variable that is not in it stands for itself.
using Substitution = llvm::SmallDenseMap<Term, Term, 16>;

Term substitute(Terms& terms, Term term, const Substitution& substitution);

/// The cells of two states that have one key. A cell that a state lacks has no bits.
struct Column {
  enum class Part : uint8_t { Left, Right, Pairs } part;
  Key key;
  Value first;
  Value second;
};
using Columns = llvm::SmallVector<Column, 64>;
Columns columnsOf(const State& first, const State& second);

class Relation {
public:
  /// With IR on the left, a cell that one state lacks may not be taken for poison, since that would
  /// excuse more than the left side does.
  Relation(PathContext& pathContext, bool leftHasUndef)
      : pathContext(pathContext), terms(pathContext.terms), leftHasUndef(leftHasUndef) {}

  /// Whether every concrete state of `specific` is one of `general`. Their control is equal.
  bool covers(const State& general, const State& specific);
  /// The same, with the values that the variables of `general` take.
  bool isInstance(const State& general, const Substitution& values, const State& specific);

  /// How much a join may give up.
  struct Reach {
    /// Also flags, and constants of the right side, which may steer.
    bool takesFlags;
    /// If not, it only gives up what the first state says, so that joining comes to an end.
    bool invents;
  };
  /// A state that covers both, if there is one worth having. That may be the first, with its own
  /// moment. `key` names the cut point.
  std::optional<State> join(const State& first, const State& second, Reach reach, uint64_t key);

  /// Puts what the facts fix into the cells, and drops the facts about variables that are gone.
  void tidy(State& state);

private:
  bool mayBeLeftOpen(const Column& column) const {
    return !leftHasUndef || column.part != Column::Part::Left;
  }
  void bind(Term general, Term specific, Substitution& values);

  PathContext& pathContext;
  Terms& terms;
  bool leftHasUndef;
};

} // namespace unwindle::proof
