#include "harness/campaign/work.h"

#include "harness/crashes.h"
#include "harness/triage/reduce.h"
#include "harness/triage/signature.h"
#include "oracle/input_error.h"

#include <fmt/format.h>

#include <map>

namespace unwindle::harness {

using reports::Result;

namespace {

constexpr uintmax_t leastFreeSpace = 16 << 20;
constexpr unsigned reductionEffort = 500;
constexpr unsigned rerunsOfReducedCase = 2;

[[noreturn]] void refuseFullDisk() {
  throw std::system_error(ENOSPC, std::generic_category(),
                          "cannot go on; make room, and run the same command again");
}

bool isOf(const Result& result, const lowering::Compiler& compiler) {
  return result.compiler == compiler.command() &&
         (!result.comparison ||
          (compiler.baseline() && result.comparison->baseline == compiler.baseline()->command()));
}

std::vector<Result> resultsOf(const Contender& contender, std::vector<Result> results) {
  std::erase_if(results, [&](const Result& each) { return !isOf(each, contender.compiler); });
  return results;
}

/// A case that the oracle cannot read is our fault. It must not end the night, nor each resumption.
std::vector<Result> checkOrExcuse(const Assignment& assignment,
                                  std::span<const lowering::Compiler> compilers, uint32_t paths) {
  std::string reason;
  try {
    return check(assignment.source, compilers, {.budget = paths, .keepsHeaders = true});
  } catch (const InputError& error) {
    reason = error.what();
  } catch (const std::logic_error& error) {
    reason = error.what();
  }
  std::vector<Result> results;
  for (const lowering::Compiler& compiler : compilers)
    results.insert(results.end(), assignment.functions,
                   resultOnWhole(assignment.source, compiler, reason));
  return results;
}

void tally(std::span<const Result> results, Survey::Check& check) {
  for (const Result& result : results) {
    ++check.results;
    check.paths += result.paths;
    if (result.comparison)
      ++check.comparisons[result.comparison->change];
    // A wrong result that the baseline gave no verdict on may be a regression.
    bool isOpen =
        result.comparison && result.comparison->change == reports::Comparison::Change::NotSettled;
    if (result.verdict == reports::Verdict::Agrees ||
        (reports::blamesCompiler(result.verdict) && !isOpen))
      continue;
    check.disputed +=
        result.verdict == reports::Verdict::Inconclusive && result.reason.empty() ? 1 : 0;
    if (check.unsettled++ == 0)
      check.doubt = result;
  }
}

/// A fault that needs -O2 has another cause than one that shows at -O0 too, and two releases may
/// break one rule for different reasons. So neither shares a bucket with the other.
void addSighting(std::vector<Survey::Sighting>& sightings, const Contender& contender,
                 const Source& source, Fault fault) {
  auto same = llvm::find_if(sightings, [&](const Survey::Sighting& other) {
    return other.fault.signature == fault.signature &&
           other.fault.result.entry == fault.result.entry &&
           other.compilers[0]->fingerprint == contender.fingerprint;
  });
  if (same == sightings.end())
    same = sightings.insert(same, {keyOf(kindOf(fault, source)), {}, std::move(fault)});
  same->compilers.push_back(&contender);
  same->bucket = keyOf(fmt::format("{} {}", same->bucket, contender.build));
}

} // namespace

std::vector<Assignment> assignmentsFor(const Supply& supply, const generators::CaseOptions& asked,
                                       const Roster& roster) {
  generators::CaseOptions wanted = supply.withShares(asked);
  bool mayThrow = wanted.exceptions;
  generators::Features drawn =
      supply.usesFeatures(wanted.seed) ? generators::drawFeatures(wanted) : generators::Features();
  std::map<std::tuple<bool, bool, bool, generators::Features>, std::vector<const Contender*>> kinds;
  for (const Contender& contender : roster) {
    const lowering::Compiler& compiler = contender.compiler;
    bool isStructured = mayThrow && compiler.platform() == core::Platform::Msvc;
    kinds[{mayThrow && compiler.hasExceptions(), isStructured,
           isStructured && compiler.hasAsynchronousExceptions(), contender.lacksOf(drawn)}]
        .push_back(&contender);
  }
  std::vector<Assignment> assignments;
  for (auto& [kind, takers] : kinds) {
    generators::CaseOptions variant = wanted;
    generators::Features lacking;
    std::tie(variant.exceptions, variant.structured, variant.nullStores, lacking) = kind;
    variant.without.add(lacking);
    assignments.push_back({supply.caseFor(variant), std::move(takers)});
  }
  return assignments;
}

unsigned entriesIn(const Source& source) {
  try {
    return std::max<size_t>(readCase(source, lowering::profileFor(source)).program.entries.size(),
                            1);
  } catch (const InputError&) {
    return 1;
  }
}

Examination examine(const Assignment& assignment, const Settings& settings) {
  std::vector<lowering::Compiler> compilers;
  for (const Contender* taker : assignment.takers)
    if (std::ranges::count(compilers, taker->compiler.command(), &lowering::Compiler::command) == 0)
      compilers.push_back(taker->compiler);
  Examination done{checkOrExcuse(assignment, compilers, settings.paths)};
  for (const Result& result : done.runs)
    if (llvm::StringRef reason = result.reason;
        !reports::blamesCompiler(result.verdict) &&
        (reason.contains("No space left") || reason.contains_insensitive("quota exceeded")))
      refuseFullDisk();
  for (const lowering::Compiler& compiler : compilers) {
    // A proof can add something only where no run has shown a fault.
    Selection passed;
    for (const Result& result : done.runs)
      if (result.compiler == compiler.command() && result.verdict == reports::Verdict::Agrees)
        passed.entries.push_back(result.entry);
    if (settings.proves && !passed.entries.empty())
      llvm::append_range(done.proofs,
                         Hearing(Method::Prove, assignment.source, compiler, passed).results);
  }
  return done;
}

Survey survey(Assignment assignment, const Examination& examination) {
  Survey found{std::move(assignment)};
  const Assignment& given = found.assignment;
  const Source& source = given.source;
  for (const Result& result : examination.runs)
    if (result.paths != 0)
      found.situations.insert(result.situations.begin(), result.situations.end());
  for (const Contender* taker : given.takers) {
    auto [results, faults] = Hearing(given.admit(resultsOf(*taker, examination.runs)), Method::Run,
                                     source, taker->compiler);
    tally(results, found.checks.emplace_back(taker->build));
    std::vector<Result> proofs = given.admit(resultsOf(*taker, examination.proofs));
    llvm::append_range(faults, Hearing(proofs, Method::Prove, source, taker->compiler).faults);
    found.checks.back().stretches = stretchesOf(given, results, proofs);
    for (Fault& fault : faults)
      addSighting(found.sightings, *taker, source, std::move(fault));
  }
  return found;
}

Specimen study(Specimen specimen, const Contender& contender, const Settings& settings,
               std::optional<Seconds> allowance) {
  ReduceOptions options{
      .selection = {settings.paths}, .effort = reductionEffort, .revisesGuesses = true};
  if (allowance)
    options.deadline =
        Deadline::clock::now() + std::chrono::duration_cast<Deadline::duration>(*allowance);
  const lowering::Compiler& compiler = contender.compiler;
  std::optional<Reduction> again = isolate(specimen.source, compiler, specimen.fault);
  auto asFlaky = [&] {
    specimen.state = Specimen::State::Flaky;
    if (specimen.fault.result.verdict == reports::Verdict::CompilerCrash)
      specimen.fault.signature += flakySuffix;
    return specimen;
  };
  if (!again && specimen.build == contender.build)
    return asFlaky();
  if (!again) {
    specimen.state = Specimen::State::Outdated;
    return specimen;
  }
  Reduction reduction = reduce(again->source, compiler, again->fault, options);
  for (unsigned rerun = 0; rerun < rerunsOfReducedCase; ++rerun)
    if (!stillFails(reduction.fault, reduction.source, compiler))
      return asFlaky();
  specimen.source = std::move(reduction.source);
  specimen.fault = std::move(reduction.fault);
  specimen.state = reduction.isFinished ? Specimen::State::Reduced : Specimen::State::Waiting;
  return specimen;
}

void requireFreeSpace() {
  if (std::filesystem::space(std::filesystem::temp_directory_path()).available < leastFreeSpace)
    refuseFullDisk();
}

} // namespace unwindle::harness
