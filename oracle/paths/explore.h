#pragma once

#include "oracle/machine/event_log.h"
#include "oracle/paths/path.h"

namespace unwindle::paths {

constexpr uint32_t defaultBudget = 256;

/// Why the machine could not finish a path.
struct StopReason {
  machine::Status status;
  std::string reason;
  core::Location location;
  /// The path is left out, and that is no reason to doubt the case.
  bool isUnspecified = false;
};

struct Exploration {
  /// Those that the machine finished, the most telling first.
  std::vector<Path> paths;
  /// What each of `paths` depends on.
  std::vector<machine::Hazards> hazards;
  /// One permitted trace for each of `paths`, to spare the judge a run. Any of them may be empty.
  std::vector<machine::EventLog> traces;
  /// Every other path differs from one of these only in numbers that decide no branch.
  bool exhaustive = false;
  uint32_t undefinedPaths = 0;
  /// What some paths need that our environment lacks.
  std::string leftOut;
  /// The lines of the entry's own body with a call that none of `paths` makes.
  std::vector<uint32_t> unreachedLines;
  /// Those in which `paths` run a cleanup.
  std::vector<core::Situation> situations;
  /// What keeps the entry from passing, whatever happens on `paths`.
  std::optional<StopReason> stopReason;
};

/// Covers every branch and every throw that matters, then throws inside handlers and cleanups, then
/// all combinations if they fit the budget, and seeded random ones if not. Traces are kept for as
/// long as they fit in so many bytes.
Exploration explore(const machine::Code& code, const core::Entry& entry,
                    uint32_t budget = defaultBudget, size_t roomForTraces = 0);

/// Why an entry does not pass if the limit on calls hides a part of it.
std::string pastCallLimit();

/// The exploration that consists of one given path.
Exploration follow(const machine::Code& code, const core::Entry& entry, const Path& path);

} // namespace unwindle::paths
