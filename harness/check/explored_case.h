#pragma once

#include "oracle/case.h"
#include "oracle/input_error.h"
#include "oracle/judge/trace.h"
#include "oracle/paths/explore.h"
#include "reports/records/result.h"

#include <memory>

namespace unwindle::check {

/// What a compiler is given in place of the source. Core text, and `llc`, need the first at least.
struct InputForm {
  bool isThroughReference = false;
  std::optional<uint64_t> stressSeed = {}; ///< It implies the other.

  bool isLowered() const { return isThroughReference || stressSeed; }
  /// As on the command line, after a space.
  std::string flags() const;
};

struct NothingToRun : InputError {
  using InputError::InputError;
};

class KnownBugs;
struct ExploredCase;

/// One trace, as the judge has found it.
struct JudgedPath {
  const ExploredCase& testCase;
  const core::Entry& entry;
  const paths::Path& path;
  const judge::Trace& observed;
  bool isRight;
  bool isKnown;
};

/// Which entries and paths of a case to try.
struct CheckOptions {
  uint32_t budget = paths::defaultBudget;
  std::vector<std::string> entries = {}; ///< Empty means all.
  std::optional<std::string> path = {};
  /// The path is not a user's, and was made for another text or compiler.
  bool mayHaveUnusedDecisions = false;
  /// Also run the paths that the target's runtime may get wrong.
  bool trustsRuntime = false;
  InputForm inputForm = {};
  /// On a target with an engine, leave out the configurations that only test the engine.
  bool trustsEngine = false;
  /// Fill in each result's `records`, and keep a difference for each symptom.
  bool recordsPaths = false;
  /// Run a closed case that the oracle cannot read or model, and compare the compilers.
  bool isDifferential = false;
  /// Believe a wrong trace without running its path alone. That is no verdict, only a hint.
  bool skipsRerun = false;
  /// A trace is not judged if that takes more choices than this.
  std::optional<size_t> forkLimit = {};
  /// If not, no entry gets a path.
  bool explores = true;
  /// Many cases with the same headers will follow.
  bool keepsHeaders = false;
  /// Their models name the bugs behind wrong traces.
  std::shared_ptr<const KnownBugs> known = {};
  /// May be empty.
  std::function<void(const JudgedPath&)> observe = {};
};

/// The oracle's work on a case, which every compiler of one profile shares.
struct ExploredCase {
  struct ExploredEntry {
    uint32_t index; ///< In the program's entries.
    const core::Entry& entry;
    paths::Exploration exploration;
    bool isLowerable = true; ///< If not, the exploration has only a stop reason.
  };

  /// Throws `InputError` if the case has no entry, or the options name what it lacks.
  ExploredCase(Source source, Case translated, const CheckOptions& checkOptions);
  ExploredCase(const ExploredCase&) = delete;
  ExploredCase& operator=(const ExploredCase&) = delete;

  const Source source;
  const Case translated;
  const machine::Code code;
  const InputForm inputForm;
  std::vector<ExploredEntry> entries;
  /// What the compiler is given: the source, or the IR of the selected entries.
  Source input;

  /// The reference lowering of some entries, by their indexes in the program.
  Source lowered(const std::vector<uint32_t>& some) const;
};

/// Such as "undefined behaviour: signed overflow".
std::string explain(const paths::StopReason& stopReason);

} // namespace unwindle::check
