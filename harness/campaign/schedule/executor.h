#pragma once

#include "harness/campaign/schedule/work.h"

namespace unwindle::campaign {

/// Those who do a campaign's slow steps. Its threads ask at once, and each waits for its answer.
class Executor {
public:
  virtual ~Executor() = default;

  /// How many steps can be under way now.
  virtual unsigned size() = 0;
  /// The most seeds that are worth asking about in one call.
  virtual unsigned seedsInShard() const = 0;

  virtual std::vector<JobResults> runJobs(std::span<const Job> shard) = 0;
  virtual triage::Replay replay(const StoredFailure& failure,
                                const CompilerBuild& compilerBuild) = 0;
  virtual ReducedFailure reduceFailure(const StoredFailure& failure,
                                       const CompilerBuild& compilerBuild,
                                       std::optional<Seconds> allowance) = 0;
  virtual Explanation explain(const StoredFailure& failure, const CompilerBuild& compilerBuild) = 0;
};

/// The threads that ask do the work themselves.
class LocalExecutor : public Executor {
public:
  LocalExecutor(const Settings& settings, const CompilerBuilds& builds)
      : settings(settings), builds(builds) {}

  unsigned size() override;
  unsigned seedsInShard() const override { return 1; }
  std::vector<JobResults> runJobs(std::span<const Job> shard) override;
  triage::Replay replay(const StoredFailure& failure, const CompilerBuild& compilerBuild) override;
  ReducedFailure reduceFailure(const StoredFailure& failure, const CompilerBuild& compilerBuild,
                               std::optional<Seconds> allowance) override;
  Explanation explain(const StoredFailure& failure, const CompilerBuild& compilerBuild) override;

private:
  const Settings& settings;
  const CompilerBuilds& builds;
  Known known = std::make_shared<check::KnownBugs>(settings.allKnown());
};

} // namespace unwindle::campaign
