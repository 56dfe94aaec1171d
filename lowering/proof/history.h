#pragma once

// How each state was reached. A proof does not rest on it: it only turns a failure into a path.

#include "lowering/proof/interface.h"
#include "lowering/smt/solver.h"
#include "oracle/paths/path.h"

namespace unwindle::proof {

/// A path, with the options that a right side in the core language takes on it.
struct Witness {
  paths::Path path;
  std::vector<uint32_t> choices = {};
};

class History {
public:
  struct Step {
    enum class Kind : uint8_t {
      Fact,   ///< `term` holds.
      Equal,  ///< `term` has the value of the term in `number`.
      Ask,    ///< The callee in `number` is called.
      Resume, ///< Its last call that raised an exception goes on.
      Number, ///< That call supplies `term`.
      Fixed,  ///< That call supplies `number`, which is 0 for null.
      Repeat, ///< That argument is the one in `number`.

      Throw,  ///< That call throws `block`.
      Narrow, ///< The exception in `block` has a type of the set in `number`.
      Choice, ///< The right side takes the option in `number`.
      Join,   ///< It came from `previous`, or from the moment in `number`, at the cut point `key`.
    };
    Kind kind;
    Term term = Term::None;
    uint32_t number = 0;
    Block block = Block::None;
    uint64_t key = 0;
    HistoryStep previous = HistoryStep::Start;
  };

  HistoryStep add(HistoryStep previous, Step step);
  /// A path that leads to the moment, if the solver finds one.
  std::optional<Witness> witness(HistoryStep historyStep, Terms& terms, smt::Solver& solver,
                                 const TypeSets& typeSets) const;
  /// The cut points at which states were joined on the way there.
  std::vector<uint64_t> joinsBefore(HistoryStep historyStep) const;

private:
  const Step& operator[](HistoryStep historyStep) const { return steps[indexOf(historyStep) - 1]; }
  /// Oldest first.
  std::vector<HistoryStep> ancestorsOf(HistoryStep historyStep) const;

  std::vector<Step> steps;
};

} // namespace unwindle::proof
