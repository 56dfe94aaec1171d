#pragma once

#include "reports/proof.h"

namespace unwindle::reports {

/// What a run over folders of tests adds to its results.
struct Sweep {
  std::map<std::string, std::string> passedOver; ///< Files, and why.
  std::map<std::string, unsigned> unsupported;   ///< Constructs, and the entries that reach each.

  void tally(std::span<const Result> results);
  void tally(std::span<const Proof> proofs);
};

std::string describe(const Sweep& sweep);
/// Adds the sweep to the object that `json` is.
std::string withSweep(const std::string& json, const Sweep& sweep);

} // namespace unwindle::reports
