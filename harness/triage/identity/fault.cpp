#include "harness/triage/identity/fault.h"

#include "harness/check/modes/prove.h"
#include "harness/triage/identity/signature.h"
#include "oracle/input_error.h"

#include <fmt/format.h>

namespace unwindle::triage {

using driver::Compiler;
using records::Result;
using records::Verdict;

std::vector<records::Proof> proveQuickly(const Source& source, const Compiler& compiler,
                                         const std::vector<std::string>& entries) {
  if (!compiler.isClang() || source.isIr())
    return {};
  return check::prove(
      source, {&compiler, 1},
      {.entries = entries, .seconds = check::quickProofSeconds, .runsNatively = false});
}

namespace {

bool isProvedBy(const Compiler& compiler, const Source& source, const std::string& entry) {
  return records::exitCodeFor(proveQuickly(source, compiler, {entry})) == records::ExitCode::Right;
}

std::vector<Result> judgeBy(Method method, const Source& source, const Compiler& compiler,
                            const check::CheckOptions& checkOptions) {
  if (method == Method::Run)
    return check::check(source, {&compiler, 1}, checkOptions);
  std::vector<Result> results;
  for (const records::Proof& proof : proveQuickly(source, compiler, checkOptions.entries))
    if (proof.verdict != records::ProofVerdict::Refuted || !compiler.baseline() ||
        isProvedBy(*compiler.baseline(), source, proof.entry))
      results.push_back(records::asResult(proof));
  return results;
}

/// The kind of exit, with all normal ones alike. Where no cleanup was due, the trace must tell.
std::string_view wayOutOf(const records::Difference& difference) {
  if (difference.exit == "return" || difference.exit == "jump")
    return "scope-end";
  if (difference.exit != "any" && difference.exit != "unclear")
    return difference.exit;
  auto parting = std::ranges::mismatch(difference.expected, difference.observed).in1;
  return std::find(difference.expected.begin(), parting, "throw") == parting ? "scope-end"
                                                                             : "exception";
}

} // namespace

bool Fault::isNear(const Fault& other) const {
  return !result.differences.empty() && !other.result.differences.empty() &&
         wayOutOf(result.differences[0]) == wayOutOf(other.result.differences[0]);
}

bool Fault::isLike(const Fault& other) const {
  // One of them may have been refined.
  if (result.differences.empty() || other.result.differences.empty())
    return unrefined(signature) == unrefined(other.signature);
  auto essence = [](const records::Difference& difference) {
    return std::tie(difference.rule, difference.symptom, difference.exit);
  };
  return essence(result.differences[0]) == essence(other.result.differences[0]);
}

check::CheckOptions Fault::checkOptions() const {
  if (result.entry == records::wholeFile)
    return {};
  check::CheckOptions only{.entries = {result.entry}, .mayHaveUnusedDecisions = true};
  if (!result.differences.empty() && !result.differences[0].path.empty())
    only.path = result.differences[0].path;
  return only;
}

CheckOutcome::CheckOutcome(Method method, const Source& source, const Compiler& compiler,
                           const check::CheckOptions& checkOptions)
    : CheckOutcome(judgeBy(method, source, compiler, checkOptions), method, source, compiler) {}

CheckOutcome::CheckOutcome(std::vector<Result> given, Method method, const Source& source,
                           const Compiler& compiler)
    : results(std::move(given)) {
  std::string prefix = signaturePrefixOf(compiler, source);
  auto add = [&](Result result) {
    std::string signature = signatureOf(result, prefix);
    faults.push_back({std::move(signature), std::move(result), method});
  };
  for (const Result& result : results) {
    if (!result.isFault())
      continue;
    if (result.differences.empty())
      add(result);
    for (const records::Difference& difference : result.differences)
      if (difference.settled) {
        Result single = result;
        single.differences = {difference};
        add(std::move(single));
      }
  }
}

bool CheckOutcome::isAllRight() const {
  return records::exitCodeFor(results) == records::ExitCode::Right;
}

std::optional<Fault> CheckOutcome::findLike(const Fault& wanted) const {
  auto found = llvm::find_if(faults, [&](const Fault& fault) { return fault.isLike(wanted); });
  // A path that runs alone may be diagnosed in another way than it was among the others.
  if (found == faults.end() && !wanted.result.differences.empty())
    found = llvm::find_if(faults, [&](const Fault& fault) {
      const auto& differences = fault.result.differences;
      return !differences.empty() && differences[0].path == wanted.result.differences[0].path &&
             differences[0].observed == wanted.result.differences[0].observed;
    });
  return found == faults.end() ? std::nullopt : std::optional(*found);
}

Fault requireFault(const Source& source, const Compiler& compiler,
                   const check::CheckOptions& checkOptions, const std::string& pattern) {
  std::vector<std::string> others;
  std::string stopReason;
  for (Method method : {Method::Run, Method::Prove}) {
    auto [results, faults] = CheckOutcome(method, source, compiler, checkOptions);
    for (Fault& fault : faults) {
      if (matchesUnrefined(pattern, fault.signature))
        return std::move(fault);
      if (!llvm::is_contained(others, fault.signature))
        others.push_back(fault.signature);
    }
    for (const Result& result : results)
      if (method == Method::Run && result.verdict != Verdict::Agrees && stopReason.empty())
        stopReason = fmt::format(": {} is {}", result.entry, nameOf(result.verdict));
  }
  if (!others.empty())
    throw InputError(fmt::format("{}: no fault has the signature '{}'; there are: {}", source.path,
                                 pattern, fmt::join(others, ", ")));
  throw InputError(
      fmt::format("{}: '{}' shows no fault on it{}", source.path, compiler.command(), stopReason));
}

} // namespace unwindle::triage
