#pragma once

// What back-end stress found.

#include "reports/records/proof.h"

#include <map>

namespace unwindle::records {

struct StressReport {
  /// The first function to show a fault with one signature.
  struct Finding {
    std::string signature;
    Result result;
    uint64_t count;
    std::string ir; ///< The path of its IR alone. For a crash, llvm-reduce has reduced it.
  };

  std::map<Verdict, uint64_t> checks;
  std::map<ProofVerdict, uint64_t> proofs;
  std::vector<Finding> findings;
  /// The first result that is neither right nor a finding.
  std::optional<Result> doubt;
};

ExitCode exitCodeFor(const StressReport& report);

} // namespace unwindle::records
