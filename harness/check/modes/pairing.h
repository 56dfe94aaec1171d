#pragma once

#include "harness/check/explored_case.h"
#include "harness/check/modes/prove.h"
#include "lowering/proof/prover.h"

namespace unwindle::check {

constexpr std::string_view noWasmProofs =
    "proofs know only 64-bit pointers, and so not WebAssembly";

/// A left side with its interface, against which right sides are proved entry by entry.
class Pairing {
public:
  /// `translated` gives the interface, and `source` is what it was read from. Throws `InputError`
  /// if it has no entry, or lacks one that the options name.
  Pairing(Source source, Case translated, const ProofOptions& options,
          proof::Interface::Source from = {});

  /// One for each selected entry, with its place and nothing settled.
  std::vector<records::Proof> blankProofs(const std::string& file,
                                          const std::string& compiler) const;

  /// Proves the selected entry with this index, and adds what it finds to its proof. `label` tells
  /// the files of its obligations from those of other right sides.
  void settle(size_t index, proof::Program& left, proof::Program& right, const std::string& stage,
              const std::string& label, records::Proof& proof);

  /// Each of its entries has the path of its counterexample, or none.
  ExploredCase testCase;
  const proof::Interface interface;

private:
  void writeObligations(size_t index, const std::string& label, const std::string& compiler,
                        const proof::Conclusion& conclusion) const;

  const ProofOptions& options;
  smt::Engine engine;
  proof::Preferences preferences;
};

/// Takes the verdict of a stage, unless an earlier stage has said something as grave.
bool record(records::Proof& proof, records::ProofVerdict verdict, const std::string& stage,
            std::string reason);

} // namespace unwindle::check
