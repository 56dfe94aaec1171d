#pragma once

#include "oracle/judge/execution.h"
#include "oracle/judge/memory_difference.h"

namespace unwindle::judge {

enum class Symptom : uint8_t {
  Missing,
  Repeated,
  Extra,
  Late,
  Early,
  WrongValue,
  WrongMemory,
  Overlap,
  WrongCourse,
  Residue,
  Crash,
};
std::string_view nameOf(Symptom symptom);

struct Diagnosis {
  Symptom symptom = Symptom::WrongCourse;
  core::Rule rule = core::Rule::Evaluation;
  /// If not, the difference may not be called a fault.
  bool settled = true;
  std::string summary;
  core::Location location;
  std::string locationNote;
  Execution expected;
  size_t divergence = 0; ///< The first expected event that was not seen.
  /// The cleanup at fault, and the run of it in `expected` unless it was not due.
  std::optional<machine::Point> site = {};
  std::optional<size_t> span = {};
  /// The loss of another cleanup would give the same trace.
  bool isAmbiguous = false;
  /// What the summary says makes a permitted trace of the observed one, or is plain to see in it.
  /// If not, a report says only where the traces part.
  bool isChecked = true;
  bool isRuleKnown = true;
  /// It names no cleanup, or one whose repair leaves some of the trace unexplained.
  bool isGuess = false;
  /// Where the calls are right and memory is not.
  std::optional<MemoryDifference> memory = {};
};

/// Explains a wrong trace by the smallest repair of a permitted one: dropping, repeating or moving
/// one cleanup.
Diagnosis diagnose(const machine::Code& code, const core::Entry& entry, const paths::Path& path,
                   const Trace& observed, const Judgement& judgement, const Habits& habits);

} // namespace unwindle::judge
