#pragma once

#include "harness/triage/identity/fault.h"
#include "harness/triage/reduce/shrink.h"

namespace unwindle::triage {

struct ReduceOptions {
  /// The budget for each candidate. With a path, every candidate must fail on that path.
  check::CheckOptions checkOptions = {};
  unsigned effort = defaultEffort;
  /// May be empty. Gets each case that is the best so far.
  std::function<void(const Source&)> keep = {};
  /// May be empty. What else must hold of a candidate.
  std::function<bool(const Source&)> accepts = {};
  std::optional<Deadline> deadline = {};
  /// A diagnosis that is only a guess gives way to what a smaller case shows.
  bool revisesGuesses = false;
};

struct Reduction {
  Source source;
  Fault fault; ///< Of the reduced case. Its signature is refined, if the reduction finished.
  bool isFinished = true; ///< If not, the deadline came first.
};

/// The fault on the same path in a new run, without the other entries if it shows so.
std::optional<Reduction> isolate(const Source& source, const driver::Compiler& compiler,
                                 const Fault& fault);

/// Shrinks a case while the oracle accepts it and the compiler has a fault like this one on it.
Reduction reduce(const Source& source, const driver::Compiler& compiler, const Fault& fault,
                 const ReduceOptions& options = {});

/// The signature of the smallest fault on the same way out that a reduced case still holds. Its
/// cause is most likely the same. Empty where that says nothing.
std::string minimalFaultIn(const Source& reduced, const driver::Compiler& compiler,
                           const Fault& fault, const ReduceOptions& options = {});

} // namespace unwindle::triage
