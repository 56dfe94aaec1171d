#include "reports/render/proof.h"

#include "reports/render/json_values.h"
#include "reports/render/terminal.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include <map>

namespace unwindle::render {

namespace {

/// A proof of two files has no compiler, and so no family.
std::string headline(const records::Proof& proof) {
  std::string text = fmt::format("{}: {}: {} for {}", place(proof.file, proof.location),
                                 proof.entry, nameOf(proof.verdict), proof.compiler);
  if (!proof.stage.empty())
    text += fmt::format(", at the stage '{}'", proof.stage);
  if (!proof.reason.empty())
    text += ": " + proof.reason;
  if (!proof.provedStages.empty())
    text += fmt::format(" ({}{})", proof.verdict == records::ProofVerdict::Proved ? "" : "proved: ",
                        fmt::join(proof.provedStages, ", "));
  return printable(text) + "\n";
}

std::string describeDifference(const records::Proof& proof) {
  records::Result result = asResult(proof);
  result.reason.clear();
  std::string text = describe(result);
  if (proof.native != records::NativeRun::NotTried)
    text += proof.native == records::NativeRun::Shows
                ? "  native    a run of this path shows it too\n"
                : "  native    a run of this path does not show it\n";
  else if (!proof.family.empty())
    text += "  native    this path was not run\n";
  return text;
}

llvm::json::Value convert(const records::Proof& proof) {
  // What a proof shares with a check is written as a check writes it.
  llvm::json::Value shared = toValue(asResult(proof));
  llvm::json::Object object;
  for (const char* key : {"file", "entry", "line", "compiler", "differences"})
    object[key] = *shared.getAsObject()->get(key);
  object["verdict"] = std::string(nameOf(proof.verdict));
  object["proved_stages"] = proof.provedStages;
  object["cut_points"] = proof.cutPoints;
  object["queries"] = proof.queries;
  object["seconds"] = std::round(proof.seconds * 1e6) / 1e6;
  if (!proof.stage.empty())
    object["stage"] = proof.stage;
  if (!proof.reason.empty())
    object["reason"] = printable(proof.reason);
  if (proof.difference)
    object["native"] = proof.native == records::NativeRun::NotTried ? "not-run"
                       : proof.native == records::NativeRun::Shows  ? "shows"
                                                                    : "hides";
  return object;
}

} // namespace

std::string describe(std::span<const records::Proof> proofs) {
  std::string text;
  std::map<records::ProofVerdict, unsigned> tally;
  for (const records::Proof& proof : proofs) {
    text += headline(proof) + (proof.difference ? describeDifference(proof) : "");
    ++tally[proof.verdict];
  }
  return text + listTally(tally) + "\n";
}

std::string toJson(std::span<const records::Proof> proofs) {
  llvm::json::Array results;
  for (const records::Proof& proof : proofs)
    results.push_back(convert(proof));
  return print(llvm::json::Object{{"results", std::move(results)}});
}

} // namespace unwindle::render
