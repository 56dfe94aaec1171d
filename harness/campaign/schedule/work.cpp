#include "harness/campaign/schedule/work.h"

#include "harness/check/crashes.h"
#include "harness/triage/identity/signature.h"
#include "harness/triage/reduce/reduce.h"
#include "oracle/input_error.h"

#include <fmt/format.h>

#include <map>

namespace unwindle::campaign {

using records::Result;

namespace {

constexpr uintmax_t leastFreeSpace = 16 << 20;
constexpr unsigned reductionEffort = 500;
constexpr uint64_t controlCases = 6;
constexpr unsigned functionsOfControl = 8;
constexpr unsigned rerunsOfReducedCase = 2;

[[noreturn]] void refuseFullDisk() {
  throw std::system_error(ENOSPC, std::generic_category(),
                          "cannot go on; make room, and run the same command again");
}

bool isOf(const Result& result, const driver::Compiler& compiler) {
  return result.compiler == compiler.command() &&
         (!result.comparison ||
          (compiler.baseline() && result.comparison->baseline == compiler.baseline()->command()));
}

std::vector<Result> resultsOf(const CompilerBuild& compilerBuild, std::vector<Result> results) {
  std::erase_if(results, [&](const Result& each) { return !isOf(each, compilerBuild.compiler); });
  return results;
}

/// A case that the oracle cannot read is our fault. It must not end the night, nor each resumption.
std::vector<Result> checkOrExcuse(const Job& job, std::span<const driver::Compiler> compilers,
                                  uint32_t paths, const Known& known) {
  std::string reason;
  try {
    return check::check(job.source, compilers,
                        {.budget = paths, .keepsHeaders = true, .known = known});
  } catch (const InputError& error) {
    reason = error.what();
  } catch (const std::logic_error& error) {
    reason = error.what();
  }
  std::vector<Result> results;
  for (const driver::Compiler& compiler : compilers)
    results.insert(results.end(), job.functions,
                   check::resultOnWhole(job.source, compiler, reason));
  return results;
}

void tally(std::span<const Result> results, JobSummary::Check& check) {
  for (const Result& result : results) {
    ++check.results;
    check.paths += result.paths;
    if (result.comparison)
      ++check.comparisons[result.comparison->change];
    // A wrong result that the baseline gave no verdict on may be a regression.
    bool isOpen =
        result.comparison && result.comparison->change == records::Comparison::Change::NotSettled;
    if (result.verdict == records::Verdict::Agrees ||
        (records::blamesCompiler(result.verdict) && !isOpen))
      continue;
    check.disputed +=
        result.verdict == records::Verdict::Inconclusive && result.reason.empty() ? 1 : 0;
    if (check.unsettled++ == 0)
      check.doubt = result;
  }
}

std::string listedSignatureOf(const triage::Fault& fault, const std::string& bug) {
  return triage::signaturePrefixIn(fault.signature) + "listed/" + bug;
}

/// A fault that needs -O2 has another cause than one that shows at -O0 too, and two releases may
/// break one rule for different reasons. So neither shares a bucket with the other.
void addOccurrence(std::vector<JobSummary::Occurrence>& occurrences,
                   const CompilerBuild& compilerBuild, triage::Fault fault,
                   const std::string& bug = "") {
  if (!bug.empty())
    fault.signature = listedSignatureOf(fault, bug);
  auto same = llvm::find_if(occurrences, [&](const JobSummary::Occurrence& other) {
    return other.fault.signature == fault.signature &&
           other.fault.result.entry == fault.result.entry &&
           other.compilers[0]->fingerprint == compilerBuild.fingerprint;
  });
  if (same == occurrences.end())
    same = occurrences.insert(same, {keyOf(fault.signature), {}, std::move(fault), bug});
  if (llvm::is_contained(same->compilers, &compilerBuild))
    return;
  same->compilers.push_back(&compilerBuild);
  same->bucket = keyOf(fmt::format("{} {}", same->bucket, compilerBuild.id));
}

} // namespace

std::vector<Job> jobsFor(const CaseSource& caseSource, const random::CaseOptions& asked,
                         const CompilerBuilds& builds) {
  random::CaseOptions wanted = caseSource.withShares(asked);
  bool mayThrow = wanted.exceptions;
  random::Features drawn =
      caseSource.usesFeatures(wanted.seed) ? random::drawFeatures(wanted) : random::Features();
  std::map<std::tuple<bool, bool, bool, random::Features>, std::vector<const CompilerBuild*>> kinds;
  for (const CompilerBuild& compilerBuild : builds) {
    const driver::Compiler& compiler = compilerBuild.compiler;
    bool isStructured = mayThrow && hasMicrosoftAbi(compiler.platform());
    kinds[{mayThrow && compiler.hasExceptions(), isStructured,
           isStructured && compiler.hasAsynchronousExceptions(), compilerBuild.lacksOf(drawn)}]
        .push_back(&compilerBuild);
  }
  std::vector<Job> jobs;
  for (auto& [kind, compilerBuilds] : kinds) {
    random::CaseOptions variant = wanted;
    random::Features lacking;
    std::tie(variant.exceptions, variant.structured, variant.nullStores, lacking) = kind;
    variant.without.add(lacking);
    jobs.push_back({caseSource.caseFor(variant), std::move(compilerBuilds)});
  }
  return jobs;
}

unsigned entriesIn(const Source& source) {
  try {
    return std::max<size_t>(readCase(source, driver::profileFor(source)).program.entries.size(), 1);
  } catch (const InputError&) {
    return 1;
  }
}

JobResults runJobs(const Job& job, const Settings& settings, const Known& known) {
  std::vector<driver::Compiler> compilers;
  for (const CompilerBuild* compilerBuild : job.compilerBuilds)
    if (std::ranges::count(compilers, compilerBuild->compiler.command(),
                           &driver::Compiler::command) == 0)
      compilers.push_back(compilerBuild->compiler);
  JobResults done{checkOrExcuse(job, compilers, settings.paths, known)};
  if (llvm::any_of(done.runs, std::mem_fn(&Result::lackedSpace)))
    refuseFullDisk();
  for (const driver::Compiler& compiler : compilers) {
    // A proof can add something only where no run has shown a fault.
    check::CheckOptions passed;
    for (const Result& result : done.runs)
      if (result.compiler == compiler.command() && result.verdict == records::Verdict::Agrees)
        passed.entries.push_back(result.entry);
    if (settings.proves && !passed.entries.empty())
      llvm::append_range(
          done.proofs,
          triage::CheckOutcome(triage::Method::Prove, job.source, compiler, passed).results);
  }
  return done;
}

JobSummary summarize(Job job, const JobResults& jobResults) {
  JobSummary found{std::move(job)};
  const Job& given = found.job;
  const Source& source = given.source;
  for (const Result& result : jobResults.runs)
    if (result.paths != 0)
      found.situations.insert(result.situations.begin(), result.situations.end());
  for (const CompilerBuild* compilerBuild : given.compilerBuilds) {
    auto [results, faults] =
        triage::CheckOutcome(given.admit(resultsOf(*compilerBuild, jobResults.runs)),
                             triage::Method::Run, source, compilerBuild->compiler);
    tally(results, found.checks.emplace_back(compilerBuild->id));
    std::vector<Result> proofs = given.admit(resultsOf(*compilerBuild, jobResults.proofs));
    // A proof may give up, but its compiler must answer.
    for (const Result& proof : proofs)
      if (proof.gotNoAnswer && found.checks.back().unsettled++ == 0)
        found.checks.back().doubt = proof;
    llvm::append_range(
        faults, triage::CheckOutcome(proofs, triage::Method::Prove, source, compilerBuild->compiler)
                    .faults);
    found.checks.back().programRanges = programRangesOf(given, results, proofs);
    for (const triage::Fault& fault : faults)
      if (fault.isKnown())
        for (const records::ListedBug& bug : fault.result.differences[0].known)
          addOccurrence(found.occurrences, *compilerBuild, fault, bug.name);
      else
        addOccurrence(found.occurrences, *compilerBuild, fault);
  }
  return found;
}

triage::ReduceOptions reduceOptions(const Settings& settings, const Known& known) {
  return {.checkOptions = {.budget = settings.paths, .known = known},
          .effort = reductionEffort,
          .revisesGuesses = true};
}

std::string modelFor(const Source& reduced, const driver::Compiler& compiler,
                     const check::KnownBugs& known) {
  std::vector<Source> controls;
  for (uint64_t seed = 0; seed < controlCases; ++seed) {
    random::CaseOptions options{
        .seed = seed, .functions = functionsOfControl, .exceptions = compiler.hasExceptions()};

    if (seed + 1 == controlCases)
      options.with.add({random::Feature::Coroutines});
    controls.emplace_back("case.cpp", random::generateCase(options));
  }
  return known.generalize(reduced, compiler, controls);
}

StoredFailure reduceFailure(StoredFailure failure, const CompilerBuild& compilerBuild,
                            const Settings& settings, const Known& known,
                            std::optional<Seconds> allowance) {
  const driver::Compiler& compiler = compilerBuild.compiler;
  for (const known::Bug& bug : known->bugs) {
    if (failure.fault.signature != listedSignatureOf(failure.fault, bug.name))
      continue;
    std::optional<triage::Fault> own = triage::faultOfModel(bug, compiler, failure.source, *known);
    failure.state = own ? StoredFailure::State::Reduced : StoredFailure::State::Outdated;
    if (own)
      std::tie(failure.source, failure.fault.result) = std::tie(bug.cases[0], own->result);
    return failure;
  }
  triage::ReduceOptions options = reduceOptions(settings, known);
  if (allowance)
    options.deadline = triage::Deadline::clock::now() +
                       std::chrono::duration_cast<triage::Deadline::duration>(*allowance);
  std::optional<triage::Reduction> again = isolate(failure.source, compiler, failure.fault);
  auto asFlaky = [&] {
    failure.state = StoredFailure::State::Flaky;
    if (failure.fault.result.verdict == records::Verdict::CompilerCrash)
      failure.fault.signature += triage::flakySuffix;
    return failure;
  };
  if (!again && failure.build == compilerBuild.id)
    return asFlaky();
  if (!again) {
    failure.state = StoredFailure::State::Outdated;
    return failure;
  }
  triage::Reduction reduction = reduce(again->source, compiler, again->fault, options);
  for (unsigned rerun = 0; rerun < rerunsOfReducedCase; ++rerun)
    if (!stillFails(reduction.fault, reduction.source, compiler))
      return asFlaky();
  failure.source = std::move(reduction.source);
  failure.fault = std::move(reduction.fault);
  failure.state =
      reduction.isFinished ? StoredFailure::State::Reduced : StoredFailure::State::Waiting;
  return failure;
}

void requireFreeSpace() {
  if (std::filesystem::space(std::filesystem::temp_directory_path()).available < leastFreeSpace)
    refuseFullDisk();
}

} // namespace unwindle::campaign
