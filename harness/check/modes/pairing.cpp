#include "harness/check/modes/pairing.h"

#include "harness/check/difference.h"
#include "oracle/core/walk.h"
#include "oracle/input_error.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

namespace unwindle::check {

using records::Proof;
using records::ProofVerdict;

namespace {

constexpr size_t nameLimit = 60;

ProofVerdict verdictOf(proof::Conclusion::Verdict verdict) {
  using enum proof::Conclusion::Verdict;
  switch (verdict) {
  case Proved: return ProofVerdict::Proved;
  case Refuted: return ProofVerdict::Refuted;
  case Bounded: return ProofVerdict::Bounded;
  case Unknown: return ProofVerdict::Unknown;
  case Unsupported: break;
  }
  return ProofVerdict::Unsupported;
}

std::string forFileName(std::string text) {
  std::ranges::replace_if(
      text, [](char character) { return !llvm::isAlnum(character) && character != '_'; }, '-');
  return text.substr(0, nameLimit);
}

} // namespace

Pairing::Pairing(Source source, Case translated, const ProofOptions& options,
                 proof::Interface::Source from)
    : testCase(std::move(source), std::move(translated),
               {.entries = options.entries, .inputForm = options.inputForm, .explores = false}),
      interface(testCase.code, from), options(options) {}

std::vector<Proof> Pairing::blankProofs(const std::string& file,
                                        const std::string& compiler) const {
  std::vector<Proof> proofs;
  proofs.reserve(testCase.entries.size());
  for (const ExploredCase::ExploredEntry& explored : testCase.entries)
    proofs.push_back(
        {.file = file,
         .entry = explored.entry.name,
         .compiler = compiler,
         .location = file == testCase.source.path ? explored.entry.location : core::Location{},
         .verdict = ProofVerdict::Proved});
  return proofs;
}

bool record(Proof& proof, ProofVerdict verdict, const std::string& stage, std::string reason) {
  if (verdict == ProofVerdict::Proved) {
    if (!stage.empty())
      proof.provedStages.push_back(stage);
    return false;
  }
  // A bound on one stage says nothing of a later one that is not settled at all.
  bool isGraver = proof.verdict == ProofVerdict::Proved || verdict == ProofVerdict::Refuted ||
                  (proof.verdict == ProofVerdict::Bounded && verdict != ProofVerdict::Bounded);
  if (!isGraver || proof.verdict == ProofVerdict::Refuted)
    return false;
  proof.verdict = verdict;
  proof.stage = stage;
  proof.reason = std::move(reason);
  proof.difference.reset();
  return true;
}

void Pairing::settle(size_t index, proof::Program& left, proof::Program& right,
                     const std::string& stage, const std::string& label, Proof& proof) {
  const core::Entry& entry = testCase.entries[index].entry;
  const core::Program& program = testCase.code.program;
  if (llvm::any_of(core::reachOf(program, entry).functions,
                   [&](core::FunctionId id) { return program.functions[id].resumable; })) {
    record(proof, ProofVerdict::Unsupported, "",
           "a coroutine is not modelled in proofs; use 'unwindle check'");
    return;
  }
  double start = proof::threadSeconds();
  proof::Conclusion conclusion = proof::prove(
      {interface, left, right, entry, options.seconds, !options.smtFolder.empty(), !stage.empty()},
      engine, preferences);
  proof.seconds += proof::threadSeconds() - start;
  proof.cutPoints += conclusion.cutPoints;
  proof.queries += conclusion.queries;
  if (!options.smtFolder.empty())
    writeObligations(index, label, proof.compiler, conclusion);
  if (!record(proof, verdictOf(conclusion.verdict), stage, conclusion.reason) ||
      !conclusion.counterexample)
    return;
  const auto& [path, observed, diagnosis] = *conclusion.counterexample;
  testCase.entries[index].exploration = paths::follow(testCase.code, entry, path);
  proof.difference = describeDifference(testCase, entry, path, observed, diagnosis, proof.compiler);
}

void Pairing::writeObligations(size_t index, const std::string& label, const std::string& compiler,
                               const proof::Conclusion& conclusion) const {
  const core::Entry& entry = testCase.entries[index].entry;
  std::filesystem::path folder = options.smtFolder;
  std::error_code error;
  if (std::filesystem::create_directories(folder, error); error)
    throw InputError(
        fmt::format("cannot make the folder {}: {}", options.smtFolder, error.message()));
  // The hash tells apart cases and compilers of one name, and the number overloads.
  auto hash = static_cast<uint32_t>(llvm::xxh3_64bits(
      fmt::format("{}\n{}\n{}", testCase.source.path, compiler, testCase.source.text)));
  std::string name = fmt::format(
      "{}-{:08x}.{}-{}.{}.smt2", forFileName(std::filesystem::path(testCase.source.path).stem()),
      hash, forFileName(entry.name), testCase.entries[index].index + 1, forFileName(label));
  system::writeFile(
      folder / name,
      fmt::format("; The obligations of {}, at {} pairs of cut points. The verdict is {}.\n"
                  "; Every answer is unsat. Those that differ only in the names of variables stand "
                  "once.\n{}",
                  name, conclusion.cutPoints, nameOf(verdictOf(conclusion.verdict)),
                  conclusion.obligations));
}

} // namespace unwindle::check
