#pragma once

#include "harness/triage/reduce.h"

namespace unwindle::harness {

Hints hintsOf(const reports::Result& result);

/// Says whether a candidate still has the fault that is being reduced.
class SameFaultTest {
public:
  /// When a fault that breaks another rule on the same way out will do.
  enum class Tolerance : uint8_t { None, WhileGuess, Always };

  /// `best` has the fault, and gets each candidate that is accepted.
  SameFaultTest(const lowering::Compiler& compiler, Reduction& best, ReduceOptions options,
                Tolerance tolerance);

  /// Good while the referee lives.
  InterestingnessTest interesting();

private:
  std::optional<Hints> consider(const Source& candidate);
  std::vector<Fault> faultsOf(const Source& source, const CheckOptions& checkOptions) const;
  std::vector<Fault> crashOf(const Source& source) const;
  /// For batches.
  CheckOptions screening() const;
  bool willDo(const Fault& found) const;

  const lowering::Compiler& compiler;
  Reduction& best;
  ReduceOptions options;
  Tolerance tolerance;
  const reports::Result original;
};

} // namespace unwindle::harness
