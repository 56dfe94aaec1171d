#pragma once

// Settles whether one side refines another: it runs the checker, turns a failure into a path, and
// either confirms that path or learns from it and tries again.

#include "lowering/proof/replay.h"
#include "oracle/judge/diagnosis.h"

namespace unwindle::proof {

/// A path on which the right side, stepped with no variables, does what the left cannot.
struct Counterexample {
  paths::Path path;
  judge::Trace observed;
  judge::Diagnosis diagnosis;
};

struct Conclusion {
  enum class Verdict : uint8_t { Proved, Refuted, Bounded, Unknown, Unsupported };
  Verdict verdict = Verdict::Unknown;
  std::string reason = {};
  /// Also for a difference under an unsettled rule, which is `Unknown`.
  std::optional<Counterexample> counterexample = {};
  uint64_t cutPoints = 0;
  uint64_t queries = 0;
  /// The obligations of the last attempt as SMT-LIB, if they were asked for.
  std::string obligations = {};
};

struct Task {
  const Interface& interface;
  /// If it is in the core language, it is the interface's program.
  Program& left;
  Program& right;
  const core::Entry& entry;
  double seconds;
  bool keepsObligations = false;
  /// The right side is one stage of a compiler, and the next will act on its promises.
  bool isStage = false;
};

/// What has been learnt of one compiler's use of latitude. It only saves attempts.
using Preferences = llvm::DenseMap<machine::Point, uint32_t>;

Conclusion prove(const Task& task, smt::Engine& engine, Preferences& preferences);

} // namespace unwindle::proof
