#pragma once

#include "harness/check/explored_case.h"
#include "lowering/driver/compiler.h"
#include "reports/records/proof.h"

namespace unwindle::check {

/// For a proof that is a step of other work.
constexpr double quickProofSeconds = 10;

struct ProofOptions {
  std::vector<std::string> entries = {}; ///< Empty means all.
  /// If not empty, the obligations are written to this folder as SMT-LIB.
  std::string smtFolder = {};
  double seconds = 60; ///< Of CPU, for each entry and stage.
  /// Whether the path of a refutation is also run natively.
  bool runsNatively = true;
  unsigned jobs = 1;
  InputForm inputForm = {};
};

/// Proves each stage of each compiler's IR against the case. Gives one proof for each entry and
/// compiler, in that order. Throws `InputError` if the case is not valid.
std::vector<records::Proof> prove(const Source& source, std::span<const driver::Compiler> compilers,
                                  const ProofOptions& options = {});

/// Proves that `right` refines `left`. Each is C++, core text or LLVM IR, by the end of its name.
std::vector<records::Proof> proveRefinement(const Source& left, const Source& right,
                                            const ProofOptions& options = {});

} // namespace unwindle::check
