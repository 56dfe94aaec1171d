#pragma once

// Plain records of triage and of campaigns.

#include "reports/records/claim.h"
#include "reports/records/result.h"

#include <map>

namespace unwindle::records {

/// Where in a compiler a fault lies.
struct Blame {
  /// "front end", "optimiser", "back end" or "Cranelift". Empty if it is not known.
  std::string stage;
  std::string pass;
  std::string evidence;
  std::string lowestLevel; ///< Such as "-O1". Empty if no plain level fails.
  /// The installed releases of the same family, with the same flags.
  std::vector<std::string> failing;
  std::vector<std::string> right;
  std::vector<std::string> notSettled;
  /// In a campaign: the signature of a smaller fault that the case holds, if it holds one.
  std::string minimal = {};
  /// In a campaign: the model that was derived from the case, if one holds for the whole compiler.
  std::string model = {};
};

/// What a compiler's maintainers need to see a fault.
struct Reproducer {
  std::string program;
  /// If not, `program` is the open case, and the traces are of its calls.
  bool isStandalone = false;
  std::string command;
  std::string flags;
  std::string version;
  std::string output = {}; ///< What a standalone program may print.
  std::vector<std::string> expected = {};
  std::vector<std::string> observed = {};
};

/// What a compiler's name stood for at some time.
struct Build {
  std::string compiler;
  std::string command;
  std::string version;
  std::string fingerprint;
  std::string firstSeen;
};

/// How one compiler's present build does on a finding.
struct Standing {
  enum class State : uint8_t { Fails, Returned, Fixed, Right, NotSettled };
  std::string compiler;
  State state = State::NotSettled;
  /// Around the start of its latest failure, and at its end.
  std::optional<Build> lastGood = {};
  std::optional<Build> firstBad = {};
  std::optional<Build> fixedIn = {};
  bool failsCampaign = false;
};
std::string_view nameOf(Standing::State state);

/// Another signature that a finding's cause seems to have.
struct Variant {
  std::string signature;
  uint64_t count = 0;
  std::string casePath;
};

/// The faults of a campaign that share a signature.
struct Finding {
  /// In the order of reports. Only the first two fail a campaign.
  enum class Status : uint8_t { Returned, New, Flaky, NotSettled, Known, Fixed, NotTested };
  std::string signature;
  Status status = Status::New;
  std::vector<std::string> compilers; ///< The names of all that have ever failed.
  uint64_t count = 0;                 ///< Of functions.
  std::string casePath;
  std::string source;
  bool isReduced = false;
  Result example;
  /// From the list of known bugs.
  std::string title;
  std::string tracker;
  /// What gave it those: "model", "reproducer" or "pattern".
  std::string matchedBy;
  std::vector<Standing> standings;
  uint64_t functionsBefore = 0; ///< How many the campaign had checked when it met this.
  std::optional<Blame> blame;
  std::optional<Reproducer> reproducer;
  std::vector<Variant> variants = {};
  int64_t storedAs = 0; ///< The key of its case in the campaign's store.

  /// Its own, and those of its variants.
  std::vector<std::string> signatures() const;
};
std::string_view nameOf(Finding::Status status);

/// Signatures, by what has happened to them since the previous run or another campaign.
struct Changes {
  bool hasPrevious = false;
  std::vector<std::string> appeared;
  std::vector<std::string> returned;
  std::vector<std::string> fixed;
};

/// For each situation, how many cases ran a cleanup in it. Counting stops at `enoughCases`.
using Coverage = std::map<core::Situation, unsigned>;
constexpr unsigned enoughCases = 10;

struct Campaign {
  uint64_t firstSeed = 0; ///< Of the latest run.
  uint64_t runs = 0;
  uint64_t functions = 0;
  uint64_t paths = 0;
  uint64_t unsettled = 0;      ///< Results that are unsupported or inconclusive.
  uint64_t unsettledInRun = 0; ///< Of the latest one, as the example is.
  std::optional<Result> unsettledExample;
  std::string unsettledSource;
  /// The builds on which the latest run judged no generated case, or left too much unsettled.
  std::vector<std::string> poorlyTested;
  double seconds = 0;
  bool wasInterrupted = false;
  std::vector<Build> builds; ///< The present ones.
  std::vector<Claim> claims;
  std::vector<Finding> findings;
  Changes changes;
  Coverage coverage;
  Comparisons comparisons; ///< Of the present builds with their baselines.
};

ExitCode exitCodeFor(const Campaign& campaign);

} // namespace unwindle::records
