#include "harness/campaign/executor.h"

#include "harness/triage/blame.h"
#include "harness/triage/reduce.h"
#include "harness/triage/reproducer.h"
#include "harness/triage/signature.h"

#include <llvm/Support/Threading.h>

namespace unwindle::harness {

unsigned LocalExecutor::size() {
  return settings.jobs.value_or(llvm::hardware_concurrency().compute_thread_count());
}

std::vector<JobResults> LocalExecutor::runJobs(std::span<const Job> shard) {
  std::vector<JobResults> allResults;
  allResults.reserve(shard.size());
  for (const Job& job : shard)
    allResults.push_back(harness::runJobs(job, settings));
  return allResults;
}

ReplayOutcome LocalExecutor::replay(const StoredFailure& failure,
                                    const CompilerBuild& compilerBuild) {
  return harness::replay(failure.fault, failure.source, compilerBuild.compiler);
}

ReducedFailure LocalExecutor::reduceFailure(const StoredFailure& failure,
                                            const CompilerBuild& compilerBuild,
                                            std::optional<Seconds> allowance) {
  ReducedFailure done{harness::reduceFailure(failure, compilerBuild, settings, allowance)};
  if (done.failure.state == StoredFailure::State::Waiting)
    return done;
  for (const CompilerBuild& other : builds)
    if (&other == &compilerBuild && done.failure.state == StoredFailure::State::Reduced)
      done.replays.emplace_back(&other, ReplayOutcome::Fails);
    else if (done.failure.fault.signature.starts_with(signaturePrefixOf(other.compiler)))
      done.replays.emplace_back(&other, replay(done.failure, other));
  return done;
}

Explanation LocalExecutor::explain(const StoredFailure& failure,
                                   const CompilerBuild& compilerBuild) {
  Explanation done{blame(failure.source, compilerBuild.compiler, failure.fault),
                   reproducerFor(failure.source, compilerBuild.compiler, failure.fault)};
  done.blame.minimal = minimalFaultIn(failure.source, compilerBuild.compiler, failure.fault);
  return done;
}

} // namespace unwindle::harness
