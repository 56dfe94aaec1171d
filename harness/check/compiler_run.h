#pragma once

#include "harness/check/excuses.h"
#include "harness/check/known_bugs.h"
#include "harness/targets/build.h"
#include "harness/targets/symbols.h"
#include "oracle/judge/judge.h"

#include <map>

namespace unwindle::check {

/// One compiler on one case: its program, its traces, and what is known of each entry so far.
class CompilerRun {
public:
  CompilerRun(const ExploredCase& testCase, const targets::Environment& environment,
              const driver::Compiler& compiler, driver::Toolchain toolchain, CheckOptions given);

  /// Runs all the paths. Several compilers may do this at the same time.
  void buildAndRun();
  /// Judges the next trace, which must be of this path of the entry. The judge has it selected.
  void judgeNext(judge::Judge& judge, size_t entry, size_t pathNumber);
  /// Runs each suspect path again in a process of its own, and gives one result for each entry.
  /// One more follows them, for the whole file, if the compiler crashed and then did not.
  std::vector<records::Result> conclude(judge::Judge& judge);

private:
  struct Suspect {
    const paths::Path* path;
    std::tuple<bool, bool, size_t> rank; ///< The least is the most telling.
    judge::Trace trace;
  };
  struct Progress {
    records::Result result;
    bool runs = false;
    std::optional<paths::StopReason> stopReason;
    std::string assumption; ///< One of the compiler's, under which a path was wrong.
    /// The shortest wrong trace for each symptom, with each set of known bugs.
    std::map<uint64_t, Suspect> suspects;
  };

  void refuse(Progress& progress, const driver::Failure& failure) const;

  /// False, with a stop reason, if the runtime gets one of these wrong.
  bool canTrustRuntime(Progress& progress, machine::Hazards hazards) const;
  std::optional<driver::Failure> runAllBut(const std::map<uint32_t, driver::Failure>& failures);
  Explainer::Explanation findKnownBugs(const core::Entry& entry, const paths::Path& path,
                                       const judge::Judgement& judgement);
  void confirmSuspects(judge::Judge& judge);
  static void settle(Progress& progress);
  Excuse excuseFor(const ExploredCase::ExploredEntry& explored);

  const ExploredCase& testCase;
  const driver::Compiler& compiler;
  const CheckOptions options;
  targets::Build build;
  Excuses excuses{testCase, compiler, build.toolchain, !options.skipsRerun};
  std::vector<Progress> entries;
  std::optional<targets::TraceReader> traces;
  judge::Trace observed;
  judge::Habits habits;
  std::optional<Explainer> explainer;
  std::optional<targets::Symbols> symbols;
};

} // namespace unwindle::check
