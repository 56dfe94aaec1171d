#pragma once

// Plain records of what was found. Nothing here refers back to a case or a machine.

#include "oracle/core/coverage.h"
#include "oracle/core/statement.h"

#include <map>
#include <span>
#include <tuple>

namespace unwindle::records {

enum class Verdict : uint8_t {
  Agrees,
  Miscompiled,
  CompilerCrash,
  Rejected,
  Unsupported,
  Inconclusive
};
std::string_view nameOf(Verdict verdict);
bool blamesCompiler(Verdict verdict);

enum class ExitCode : uint8_t { Right = 0, CompilerWrong = 1, BadInput = 2, NotSettled = 3 };

/// A bug on the shipped list or on a user's.
struct ListedBug {
  std::string name; ///< Unique in a list.
  std::string title = {};
  std::string tracker = {};
  bool isShipped = false;
  bool operator==(const ListedBug&) const = default;
};

/// A native trace that the oracle does not permit.
struct Difference {
  std::string summary;
  std::string symptom;
  core::Rule rule = core::Rule::Evaluation;
  bool settled = true;
  core::Location location;
  std::string sourceLine;
  std::string locationNote;
  std::string path; ///< As `--path` takes it.
  std::vector<std::string> decisions;
  std::vector<std::string> expected;
  std::vector<std::string> observed;
  std::string replay;
  std::string object = {}; ///< The kind of object whose cleanup is at fault.
  std::string exit = {};   ///< The kind of exit that it is due on.
  /// The places that the fault turns on, and those of all calls on the path.
  std::vector<core::Location> landmarks = {};
  std::vector<core::Location> callsMade = {};
  size_t pathNumber = 0; ///< Among those that were explored.
  bool isGuess = false;  ///< Its rule and symptom may not be those of its cause.

  /// If not, the rule and the symptom only serve to tell faults apart, and no report quotes them.
  bool isRuleKnown = true;
  std::string expectedOutput = {}; ///< Of a whole program, in the execution that `expected` shows.
  std::string engine = {};

  /// The bugs whose models together explain the whole trace, if some do.
  std::vector<ListedBug> known = {};
  /// If none do: a model explains where it first goes wrong, and another fault comes later.
  bool startsAsKnown = false;

  /// Equal for differences that are likely to have one cause.
  auto cause() const { return std::tie(rule, symptom, object, exit, settled, known); }
};

/// How a compiler does on an entry, beside its baseline.
struct Comparison {
  enum class Change : uint8_t { Regressed, Fixed, WrongInBoth, WithinLatitude, Same, NotSettled };
  Change change = Change::Same;
  std::string baseline;
  Verdict verdict = Verdict::Agrees; ///< The baseline's.
};
inline constexpr std::array<std::string_view, 6> changeNames{
    "regressed", "fixed", "wrong-in-both", "changed-within-latitude", "same", "not-settled"};

using Comparisons = std::map<Comparison::Change, uint64_t>;

/// What was seen on one path.
struct PathRecord {
  bool isRight;
  uint64_t traceHash;
  bool isKnown = false; ///< Models explain it.
};

/// One entry under one compiler.
struct Result {
  std::string file;
  std::string entry;
  std::string compiler;
  std::string family; ///< "gcc" or "clang".
  core::Location location;
  Verdict verdict = Verdict::Agrees;
  uint32_t paths = 0; ///< Those that were run and judged.
  uint32_t wrongPaths = 0;
  uint32_t undefinedPaths = 0;
  bool exhaustive = false;
  std::vector<uint32_t> unreachedLines =
      {}; ///< Of the entry's body, with a call that no path makes.
  /// What some runs of the entry need, and our environment does not give.
  std::string leftOut = {};
  /// Why, for a verdict that no difference explains.
  std::string reason = {};
  std::string compilerOutput = {};
  std::string unimplementedFeature = {}; ///< That ClangIR says it lacks.
  /// One for each cause, the settled ones first.
  std::vector<Difference> differences = {};
  /// For a crash: the pass that was running, if any, and the compiler's top functions.
  std::string crashPass = {};
  std::vector<std::string> crashFrames = {};
  /// Those in which its paths run a cleanup.
  std::vector<core::Situation> situations = {};
  std::string ranOn = {}; ///< For a Windows target.
  bool hasCompiled = false;
  bool lackedSpace = false;
  /// The configuration of the engine that is at fault, where the compiler's output may be right.
  std::string engine = {};
  bool isInvalidModule = false; ///< The engine refused it, rightly.
  bool gotNoAnswer = false; ///< The compiler or the run was killed, timed out or could not start.
  bool isFlaky = false;     ///< A crash that did not come again on the same input.
  std::vector<std::string> unvetted = {}; ///< The trace of a differential run.
  std::optional<Comparison> comparison = {};
  /// By the text of each path, if they were asked for.
  std::map<std::string, PathRecord> records = {};

  /// That of its first difference, or of its crash. Empty if no engine is at fault.
  const std::string& engineAtFault() const {
    return differences.empty() ? engine : differences[0].engine;
  }
  /// Makes it inconclusive, with its differences as they are.
  void withdrawBlame(const std::string& why);

  /// With a baseline, only a regression is held against the compiler.
  bool isFault() const {
    return comparison ? comparison->change == Comparison::Change::Regressed
                      : blamesCompiler(verdict);
  }
};

/// The symptom of a difference that an engine made.
constexpr std::string_view engineSymptom = "cranelift";

/// Stands for the entries of a case where a result is of them all.
constexpr const char* wholeFile = "(whole file)";

ExitCode exitCodeFor(std::span<const Result> results);

/// What the oracle alone says of one entry.
struct Traces {
  struct Path {
    std::string text;
    std::vector<std::string> tokens;
  };
  std::string file;
  std::string entry;
  core::Location location;
  bool exhaustive = false;
  uint32_t undefinedPaths = 0;
  std::vector<Path> paths = {};
  /// For a closed case: what one permitted execution writes to each stream.
  std::optional<std::string> output = {};
  std::string errorOutput = {};
  /// Why the oracle could not finish, with its place.
  std::string stopReason = {};
};

/// Whether an installed compiler can be tested here.
struct Health {
  std::string compiler;
  std::string version = {};
  std::string problem = {};
};

} // namespace unwindle::records
