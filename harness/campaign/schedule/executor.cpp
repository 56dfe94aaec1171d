#include "harness/campaign/schedule/executor.h"

#include "harness/triage/blame/blame.h"
#include "harness/triage/blame/reproducer.h"
#include "harness/triage/identity/signature.h"
#include "harness/triage/reduce/reduce.h"

#include <llvm/Support/Threading.h>

namespace unwindle::campaign {

unsigned LocalExecutor::size() {
  return settings.jobs.value_or(llvm::hardware_concurrency().compute_thread_count());
}

std::vector<JobResults> LocalExecutor::runJobs(std::span<const Job> shard) {
  std::vector<JobResults> allResults;
  allResults.reserve(shard.size());
  for (const Job& job : shard)
    allResults.push_back(campaign::runJobs(job, settings, known));
  return allResults;
}

triage::Replay LocalExecutor::replay(const StoredFailure& failure,
                                     const CompilerBuild& compilerBuild) {
  return triage::identify(failure.fault, failure.source, compilerBuild.compiler, *known);
}

ReducedFailure LocalExecutor::reduceFailure(const StoredFailure& failure,
                                            const CompilerBuild& compilerBuild,
                                            std::optional<Seconds> allowance) {
  ReducedFailure done{campaign::reduceFailure(failure, compilerBuild, settings, known, allowance)};
  if (done.failure.state == StoredFailure::State::Waiting)
    return done;
  for (const CompilerBuild& other : builds)
    if (bool isOwn =
            &other == &compilerBuild && done.failure.state == StoredFailure::State::Reduced;
        isOwn ||
        done.failure.fault.signature.starts_with(triage::signaturePrefixOf(other.compiler))) {
      triage::Replay again = replay(done.failure, other);
      again.outcome = isOwn ? triage::ReplayOutcome::Fails : again.outcome;
      done.replays.emplace_back(&other, std::move(again));
    }
  return done;
}

Explanation LocalExecutor::explain(const StoredFailure& failure,
                                   const CompilerBuild& compilerBuild) {
  Explanation done{blame(failure.source, compilerBuild.compiler, failure.fault),
                   reproducerFor(failure.source, compilerBuild.compiler, failure.fault)};
  done.blame.minimal = minimalFaultIn(failure.source, compilerBuild.compiler, failure.fault,
                                      {.checkOptions = {.known = known}});
  done.blame.model = modelFor(failure.source, compilerBuild.compiler, *known);
  return done;
}

} // namespace unwindle::campaign
