#pragma once

#include "reports/records/proof.h"

namespace unwindle::records {

/// What a run over folders of tests adds to its results.
struct Sweep {
  std::map<std::string, std::string> passedOver; ///< Files, and why.
  std::map<std::string, unsigned> unsupported;   ///< Constructs, and the entries that reach each.

  void tally(std::span<const Result> results);
  void tally(std::span<const Proof> proofs);
};

} // namespace unwindle::records
