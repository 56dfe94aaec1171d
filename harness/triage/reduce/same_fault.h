#pragma once

#include "harness/triage/reduce/reduce.h"

namespace unwindle::triage {

Hints hintsOf(const records::Result& result);

/// Says whether a candidate still has the fault that is being reduced.
class SameFaultTest {
public:
  /// When a fault that breaks another rule on the same way out will do.
  enum class Tolerance : uint8_t { None, WhileGuess, Always };

  /// `best` has the fault, and gets each candidate that is accepted.
  SameFaultTest(const driver::Compiler& compiler, Reduction& best, ReduceOptions options,
                Tolerance tolerance);

  /// Good while this test lives.
  InterestingnessTest interesting();

private:
  std::optional<Hints> consider(const Source& candidate);
  std::vector<Fault> faultsOf(const Source& source, const check::CheckOptions& checkOptions) const;
  std::vector<Fault> crashOf(const Source& source) const;
  /// For batches.
  check::CheckOptions screening() const;
  bool willDo(const Fault& found) const;

  const driver::Compiler& compiler;
  Reduction& best;
  ReduceOptions options;
  Tolerance tolerance;
  const records::Result original;
};

} // namespace unwindle::triage
