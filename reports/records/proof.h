#pragma once

// The results of `prove`.

#include "reports/records/result.h"

namespace unwindle::records {

enum class ProofVerdict : uint8_t { Proved, Refuted, Bounded, Unknown, Unsupported };
std::string_view nameOf(ProofVerdict verdict);

/// What a native run does on the path of a refutation.
enum class NativeRun : uint8_t { NotTried, Shows, Hides };

/// One entry under one compiler, or against one other file.
struct Proof {
  std::string file;
  std::string entry;
  std::string compiler; ///< The command, or the right-hand file.
  std::string family = {};
  core::Location location = {};
  ProofVerdict verdict = ProofVerdict::Unknown;
  /// The first stage that is refuted, or else the first that is not proved. Empty for two files.
  std::string stage = {};
  std::vector<std::string> provedStages = {};
  /// The bound, the stop reason, or what is wrong with the IR.
  std::string reason = {};
  std::optional<Difference> difference = {};
  NativeRun native = NativeRun::NotTried;
  uint64_t cutPoints = 0;
  uint64_t queries = 0;
  double seconds = 0;       ///< Of CPU, in the prover, over all stages.
  bool gotNoAnswer = false; ///< The compiler was killed, timed out or could not start.
};

ExitCode exitCodeFor(std::span<const Proof> proofs);

/// A proof as campaigns and the reducer count it: refuted is `miscompiled`, proved is `agrees`.
Result asResult(const Proof& proof);

} // namespace unwindle::records
