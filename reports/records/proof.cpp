#include "reports/records/proof.h"
#include <fmt/format.h>

namespace unwindle::records {

std::string_view nameOf(ProofVerdict verdict) {
  constexpr std::string_view names[] = {"proved", "refuted", "bounded", "unknown", "unsupported"};
  return names[static_cast<size_t>(verdict)];
}

ExitCode exitCodeFor(std::span<const Proof> proofs) {
  if (llvm::any_of(proofs,
                   [](const Proof& proof) { return proof.verdict == ProofVerdict::Refuted; }))
    return ExitCode::CompilerWrong;
  return llvm::all_of(proofs,
                      [](const Proof& proof) { return proof.verdict == ProofVerdict::Proved; })
             ? ExitCode::Right
             : ExitCode::NotSettled;
}

Result asResult(const Proof& proof) {
  Result result{.file = proof.file,
                .entry = proof.entry,
                .compiler = proof.compiler,
                .family = proof.family,
                .location = proof.location,
                .verdict = Verdict::Inconclusive,
                .gotNoAnswer = proof.gotNoAnswer};
  if (proof.difference)
    result.differences = {*proof.difference};
  switch (proof.verdict) {
  case ProofVerdict::Proved:
    result.verdict = Verdict::Agrees;
    result.exhaustive = true;
    break;
  case ProofVerdict::Refuted:
    result.verdict = Verdict::Miscompiled;
    if (!proof.difference)
      result.differences = {{.summary = proof.reason,
                             .symptom = "broken-funclet",
                             .rule = core::Rule::Handler,
                             .location = proof.location}};
    break;
  case ProofVerdict::Unsupported: result.verdict = Verdict::Unsupported; [[fallthrough]];
  case ProofVerdict::Bounded:
  case ProofVerdict::Unknown:
    result.reason = fmt::format("the proof is {}: {}", nameOf(proof.verdict), proof.reason);
  }
  return result;
}

} // namespace unwindle::records
