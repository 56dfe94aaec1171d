#pragma once

// The one place that gives a campaign its case for a seed.

#include "generators/exhaustive/nestings.h"
#include "generators/mutation/vetting.h"
#include "harness/campaign/settings.h"
#include "reports/records/result.h"

namespace unwindle::campaign {

struct CampaignCase {
  Source source;
  unsigned functions;
  /// Set for mutants and woven programs. See `mutation::RewrittenCase`.
  std::optional<std::map<std::string, mutation::Entries>> parents = {};
  /// For a part of an enumeration: which one, and the programs of it that the entries are.
  std::string family = {};
  std::vector<exhaustive::Nesting> nestings = {};
  bool isOfCorpus = false; ///< It may need what a compiler lacks, so a doubt is dropped.

  /// Those of one compiler's results that count. Nobody vouches for rewritten code, so there a
  /// rejection or a doubt is dropped, and so is the mutant of a parent that the compiler fails.
  std::vector<records::Result> admit(std::vector<records::Result> results) const;
};

/// It is safe to share between threads.
class CaseSource {
public:
  /// Reads the folders that are to be mutated. Throws `InputError` if a source cannot be used.
  explicit CaseSource(const Settings& settings);

  /// The seeds from this one on first give the shipped cases for these targets.
  void startWithCorpus(uint64_t seed, llvm::ArrayRef<core::Platform> platforms);
  /// Whether the number of its functions is known only once the case is read.
  bool isCountedLater(uint64_t seed) const { return sources.custom || isOfCorpus(seed); }
  /// Some seeds are for -fno-exceptions, whatever the commands say, and some for coroutines.
  random::CaseOptions withShares(random::CaseOptions options) const;
  /// Whether it depends on `with` and `without`, and so on what a compiler lacks.
  bool usesFeatures(uint64_t seed) const;
  /// For an enumeration: the budget of functions after which its cases repeat.
  std::optional<uint64_t> functionsInAll() const;
  /// `options` say what kind of compiler it is for. The same options give the same case.
  CampaignCase caseFor(random::CaseOptions options) const;

private:
  bool isOfCorpus(uint64_t seed) const { return seed - firstSeed < corpus.size(); }
  Generator generatorFor(uint64_t seed) const;
  CampaignCase enumerated(const random::CaseOptions& options) const;
  CampaignCase mutated(const random::CaseOptions& options) const;
  CampaignCase woven(const random::CaseOptions& options) const;

  Sources sources;
  random::CaseOptions usual;
  uint32_t paths;
  std::vector<Source> parents;
  std::vector<Source> corpus;
  uint64_t firstSeed = 0;
};

} // namespace unwindle::campaign
