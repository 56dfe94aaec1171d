#pragma once

#include "harness/triage/reduce.h"

namespace unwindle::harness {

Clues cluesOf(const reports::Result& result);

/// Says whether a candidate still has the fault that is being reduced.
class Referee {
public:
  /// When a fault that breaks another rule on the same way out will do.
  enum class Leeway : uint8_t { None, WhileGuess, Always };

  /// `best` has the fault, and gets each candidate that is accepted.
  Referee(const lowering::Compiler& compiler, Reduction& best, ReduceOptions options,
          Leeway leeway);

  /// Good while the referee lives.
  Goal goal();

private:
  std::optional<Clues> consider(const Source& candidate);
  std::vector<Fault> faultsOf(const Source& source, const Selection& selection) const;
  std::vector<Fault> crashOf(const Source& source) const;
  /// For batches.
  Selection screening() const;
  bool willDo(const Fault& found) const;

  const lowering::Compiler& compiler;
  Reduction& best;
  ReduceOptions options;
  Leeway leeway;
  const reports::Result original;
};

} // namespace unwindle::harness
