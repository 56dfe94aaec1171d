#pragma once

#include "generators/random_case.h"
#include "harness/campaign/known_bugs.h"
#include "oracle/case.h"
#include "oracle/paths/explore.h"

#include <chrono>

namespace unwindle::harness {

struct NamedCompiler {
  std::string name; ///< It stays the same when the compiler is rebuilt.
  std::string command;
};

using Seconds = std::chrono::duration<double>;

/// All that `unwindle.toml` can say.
struct Settings {
  std::vector<NamedCompiler> compilers; ///< Empty means the default ones.
  std::string folder = "unwindle-findings";
  /// The seed in here is not used.
  generators::CaseOptions cases;
  bool proves = false;

  /// With neither limit, a run lasts a minute.
  std::optional<Seconds> time;
  std::optional<uint64_t> functions;
  uint32_t paths = paths::defaultBudget;
  /// How many of the first faults with one unrefined signature are reduced.
  unsigned reductions = 3;
  std::optional<unsigned> jobs;

  KnownBugs known;
  bool usesShippedBugs = true;
};

/// Throws `InputError`, with the line, for any key or value that it does not know.
Settings parseSettings(const Source& file);

/// As `[[known]]` tables.
std::string printKnownBugs(const KnownBugs& bugs);

/// Reads such as "30s", "10m" or "8h". Throws `InputError`.
Seconds parseDuration(std::string_view text);

} // namespace unwindle::harness
