#pragma once

// Whether a wrong trace is a known bug is decided by two experiments. The judge must accept the
// whole trace for the program that the bug's model gives. And this build must fail the bug's own
// case, in the way that the model says. Neither has any bearing on the verdict.

#include "harness/check/explored_case.h"
#include "harness/known/bug.h"
#include "harness/known/modelled_program.h"
#include "lowering/driver/compiler.h"

namespace unwindle::check {

/// A list of bugs, with what each compiler has made of their cases. Threads may share it. It must
/// not outlive a build of a compiler.
class KnownBugs : public std::enable_shared_from_this<KnownBugs> {
public:
  struct Experiment {
    std::vector<records::Result> results;
    /// Set if it explains a failure of the case.
    known::Model model = {};
    bool corrupts = false;
  };

  explicit KnownBugs(known::Bugs bugs);

  /// Runs one of a bug's cases, for the target and level that the case `beside` has.
  const Experiment& reproduce(const known::Bug& bug, const Source& reproducer,
                              const driver::Compiler& compiler, const Source& beside) const;
  /// The name of a derived model that explains the case, and that says of no path in it or in the
  /// controls that it is wrong where the compiler is right. Empty if there is none.
  std::string generalize(const Source& source, const driver::Compiler& compiler,
                         std::span<const Source> controls) const;

  const known::Bugs bugs;

private:
  struct Slot {
    std::once_flag once;
    Experiment experiment;
  };

  /// For a user's case, so that a shipped bug in it is not taken for the user's.
  std::shared_ptr<const KnownBugs> shipped;
  mutable std::mutex mutex;
  mutable std::map<std::tuple<const Source*, std::string, driver::Flags>, Slot> slots;
};

/// Explains one compiler's wrong traces of one case.
class Explainer {
public:
  struct Explanation {
    std::vector<records::ListedBug> bugs;
    bool startsAsKnown = false;
  };

  Explainer(const KnownBugs& list, const ExploredCase& testCase, const driver::Compiler& compiler,
            unsigned majorVersion);

  /// `judgement` is that of the real program.
  Explanation explain(const core::Entry& entry, const paths::Path& path,
                      const judge::Trace& observed, const judge::Judgement& judgement);

private:
  const KnownBugs::Experiment& experimentOn(const known::Bug& bug) const {
    return list.reproduce(bug, bug.cases[0], compiler, testCase.source);
  }
  /// Switches off those whose own cases this build gets right. False if there is none.
  bool dropMended(const known::ModelSet& models);

  const KnownBugs& list;
  const ExploredCase& testCase;
  const driver::Compiler& compiler;
  std::vector<const known::Bug*> bugs;
  known::ModelSet corrupting;
  known::ModelSet mended;
  std::optional<known::ModelledProgram> program;
  const core::Entry* lastEntry = nullptr;
  known::ModelSet triggered; ///< In that entry.
  known::ModelSet lastFound;
};

} // namespace unwindle::check
