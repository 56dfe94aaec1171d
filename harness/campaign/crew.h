#pragma once

#include "harness/campaign/work.h"

namespace unwindle::harness {

/// Those who do a campaign's slow steps. Its threads ask at once, and each waits for its answer.
class Crew {
public:
  virtual ~Crew() = default;

  /// How many steps can be under way now.
  virtual unsigned size() = 0;
  /// The most seeds that are worth asking about in one call.
  virtual unsigned seedsInShard() const = 0;

  virtual std::vector<Examination> examine(std::span<const Assignment> shard) = 0;
  virtual Replay replay(const Specimen& specimen, const Contender& contender) = 0;
  virtual Study study(const Specimen& specimen, const Contender& contender,
                      std::optional<Seconds> allowance) = 0;
  virtual Explanation explain(const Specimen& specimen, const Contender& contender) = 0;
};

/// The threads that ask do the work themselves.
class LocalCrew : public Crew {
public:
  LocalCrew(const Settings& settings, const Roster& roster) : settings(settings), roster(roster) {}

  unsigned size() override;
  unsigned seedsInShard() const override { return 1; }
  std::vector<Examination> examine(std::span<const Assignment> shard) override;
  Replay replay(const Specimen& specimen, const Contender& contender) override;
  Study study(const Specimen& specimen, const Contender& contender,
              std::optional<Seconds> allowance) override;
  Explanation explain(const Specimen& specimen, const Contender& contender) override;

private:
  const Settings& settings;
  const Roster& roster;
};

} // namespace unwindle::harness
