#pragma once

// The slow steps of a campaign. They touch no database, so any number can run at once, anywhere.

#include "harness/campaign/store/claims.h"
#include "harness/triage/identity/reproducers.h"
#include "harness/triage/reduce/reduce.h"
#include "reports/records/finding.h"

#include <set>

namespace unwindle::campaign {

/// One generated case, and the builds that it is for.
struct Job : CampaignCase {
  std::vector<const CompilerBuild*> compilerBuilds;
};

/// A seed gives one case for each kind of compiler in the list of builds.
std::vector<Job> jobsFor(const CaseSource& caseSource, const random::CaseOptions& asked,
                         const CompilerBuilds& builds);

/// At least one, so that a case that cannot be read still uses up some of a budget.
unsigned entriesIn(const Source& source);

/// The results of all builds.
struct JobResults {
  std::vector<records::Result> runs;
  std::vector<records::Result> proofs = {};
};
using Known = std::shared_ptr<const check::KnownBugs>;
JobResults runJobs(const Job& job, const Settings& settings, const Known& known);

/// What the builds made of one case.
struct JobSummary {
  struct Check {
    Key build;
    int64_t results = 0;
    int64_t unsettled = 0;
    int64_t disputed =
        0; ///< Of those, the ones that were judged, and differ under an unsettled rule.
    int64_t paths = 0;
    std::optional<records::Result> doubt = {};
    std::vector<ProgramRange> programRanges = {};
    records::Comparisons comparisons = {};
  };
  /// One fault in one entry, under the commands that share one program.
  struct Occurrence {
    Key bucket;
    std::vector<const CompilerBuild*> compilers;
    triage::Fault fault;  ///< Under the first of them.
    std::string bug = {}; ///< The name of the listed bug, if a model has shown it to be one.
  };
  Job job;
  std::vector<Check> checks = {};
  std::vector<Occurrence> occurrences = {};
  std::set<core::Situation> situations = {}; ///< Those in which some build was judged.
};
/// This step is quick.
JobSummary summarize(Job job, const JobResults& jobResults);

/// A fault with the case that shows it.
struct StoredFailure {
  enum class State : uint8_t {
    Waiting,
    Reduced,
    Flaky,
    Outdated, ///< Its build was replaced before it was reduced, and the new one does not show it.
  };
  Key id;
  Key bucket;
  Key build;
  std::string compiler;
  Source source;
  triage::Fault fault;
  State state = State::Waiting;
};

/// A candidate that known bugs explain will not do.
triage::ReduceOptions reduceOptions(const Settings& settings, const Known& known);
/// See `KnownBugs::generalize`.
std::string modelFor(const Source& reduced, const driver::Compiler& compiler,
                     const check::KnownBugs& known);

/// Runs a waiting stored failure again, and reduces it if the fault is still there. If the
/// allowance runs out first, it goes on waiting, with the smallest case so far. One that a model
/// has explained gets the case of its bug.
StoredFailure reduceFailure(StoredFailure failure, const CompilerBuild& compilerBuild,
                            const Settings& settings, const Known& known,
                            std::optional<Seconds> allowance);

/// A stored failure after `reduceFailure`, and how each build of its family does on it.
struct ReducedFailure {
  StoredFailure failure;
  std::vector<std::pair<const CompilerBuild*, triage::Replay>> replays = {};
};

struct Explanation {
  records::Blame blame;
  records::Reproducer reproducer;
};

/// Throws `std::system_error` if this machine's disk is too full to trust what a step gave.
void requireFreeSpace();

} // namespace unwindle::campaign
