#pragma once

#include "harness/campaign/store/history.h"
#include "reports/records/finding.h"

#include <llvm/ADT/DenseMap.h>

namespace unwindle::campaign {

/// The writer's side of a campaign. Each change is one transaction, so that whatever stops the
/// process, a piece of work is recorded whole or not at all. One thread at a time may use it.
class Store {
public:
  struct Run {
    int64_t id;
    uint64_t firstSeed;
    uint64_t nextSeed;
    uint64_t functions;
    Seconds spent;
  };

  /// Something that is due on a stored failure.
  struct TriageTask {
    enum class Kind : uint8_t { Replay, Reduce, Explain };
    Kind kind;
    Key failure;
    const CompilerBuild* compilerBuild;
    /// For a study: it is the next of a bucket that no reduction has explained yet.
    bool isFirstOfItsKind = true;
    bool mayBeKnown = false; ///< By a user's pattern.
    int similarReduced = 0;  ///< Specimens with its rule and symptom that have been reduced.
    double worth = 0;        ///< The occurrences in its bucket, for the time that it will take.
  };

  explicit Store(const Settings& settings);

  /// Goes on with an unfinished run, unless `seed` names another.
  Run beginRun(std::optional<uint64_t> seed);
  void registerBuilds(const Run& run, const CompilerBuilds& builds);
  void noteProgress(const Run& run, bool isFinished);

  /// The options for one seed of a run. None until the cases that steer it are recorded.
  std::optional<random::CaseOptions> optionsFor(const Run& run, uint64_t seed);
  /// Whether the case can be passed over. Each run checks some for itself, and tries again what
  /// was left unsettled.
  bool hasChecked(const Source& source, const CompilerBuild& compilerBuild);
  /// `run` is the progress after this seed.
  void record(const Run& run, uint64_t seed, std::span<const JobSummary> summaries);

  /// The most urgent first. `turns` are those that each unfinished reduction has had.
  std::vector<TriageTask> tasks(const CompilerBuilds& builds,
                                const llvm::DenseMap<Key, unsigned>& turns);
  StoredFailure failure(Key id);
  void recordReplay(Key failure, const CompilerBuild& compilerBuild, const triage::Replay& replay);
  void recordReduction(const StoredFailure& failure,
                       std::span<const std::pair<const CompilerBuild*, triage::Replay>> replays);
  void recordExplanation(Key failure, const records::Blame& blame,
                         const records::Reproducer& reproducer);

  uint64_t signatureCount();

private:
  std::string depth() const;
  bool mayBeKnown(const std::string& signature, bool isRefined, const CompilerBuild& compilerBuild);
  void record(const Run& run, uint64_t seed, const JobSummary& summary);
  void record(Key caseId, const Job& job, const JobSummary::Check& check);
  void keep(const Source& source, Key caseId, const JobSummary::Occurrence& occurrence,
            bool isSpare);

  const Settings& settings;
  FileLock lock;
  Database database;
  Key list;          ///< Of the known bugs.
  std::string shard; ///< The id of the run among those of all folders.
  std::map<std::tuple<std::string, bool, Key>, bool> knownSignatures;
  uint64_t horizon = 0; ///< How many cases `steering` has learnt from.
  random::Steering steering;
};

} // namespace unwindle::campaign
