#pragma once

#include "generators/random/random_case.h"
#include "harness/campaign/patterns.h"
#include "oracle/case.h"
#include "oracle/paths/explore.h"

#include <chrono>
#include <functional>

namespace unwindle::campaign {

struct NamedCompiler {
  std::string name; ///< It stays the same when the compiler is rebuilt.
  std::string command;
  std::string baseline = {}; ///< If set, only what this command gets right is a finding.
};

/// A comparison has a history of its own, since a fault that both have is no finding in it.
inline std::string usualName(const std::string& command, const std::string& baseline) {
  return baseline.empty() ? command : command + " against " + baseline;
}

using Seconds = std::chrono::duration<double>;

enum class Generator : uint8_t { Random, Mutation, Csmith };
constexpr std::array<const char*, 3> generatorNames{"random", "mutation", "csmith"};

/// Where cases come from.
struct Sources {
  /// By `Generator`: how many seeds in a row each gets, in turn.
  std::array<unsigned, generatorNames.size()> shares{19, 1, 0};
  /// Folders whose files are mutated, in place of the shipped corpus.
  std::vector<std::string> mutated = {};
  /// In place of the shares: every nesting up to this size.
  std::optional<unsigned> exhaustive = {};
  /// In place of all the rest. Several threads may call it at once, and more than once for a seed.
  std::function<std::string(const random::CaseOptions&)> custom = {};

  /// Uses only the named generators, equally. Throws `InputError` for an unknown name.
  void choose(const std::vector<std::string>& names);
};

/// All that `unwindle.toml` can say.
struct Settings {
  std::vector<NamedCompiler> compilers; ///< Empty means the default ones.
  std::string folder = "unwindle-findings";
  /// The seed in here is not used.
  random::CaseOptions cases;
  Sources sources;
  bool proves = false;

  /// With neither limit, a run lasts a minute, or with a baseline 100 seconds.
  std::optional<Seconds> time;
  std::optional<uint64_t> functions;
  uint32_t paths = paths::defaultBudget;
  /// How many of the first faults with one unrefined signature are reduced.
  unsigned reductions = 3;
  std::optional<unsigned> jobs;

  known::Bugs known;
  bool usesShippedBugs = true;

  /// The shipped ones, if they are used, and the user's.
  known::Bugs allKnown() const;

  std::optional<Seconds> timeLimit() const {
    // With its overtime, a comparison takes two minutes.
    return time || functions ? time : Seconds(hasBaseline() ? 100 : 60);
  }
  bool hasBaseline() const {
    return std::ranges::any_of(compilers,
                               [](const NamedCompiler& each) { return !each.baseline.empty(); });
  }
};

/// Throws `InputError`, with the line, for any key or value that it does not know.
Settings parseSettings(const Source& file);

/// Adds to `with` and `without`. Throws `InputError` for a name that is no feature's.
void nameFeatures(random::CaseOptions& cases, const std::vector<std::string>& with,
                  const std::vector<std::string>& without);

/// As `[[known]]` tables.
std::string printKnownBugs(const known::Bugs& bugs);
/// Settings that give the same known bugs, and read no other file.
std::string printKnownBugs(const Settings& settings);
/// That of a user's entry with this case.
std::string nameOfCase(std::string_view text);

/// Reads such as "30s", "10m" or "8h". Throws `InputError`.
Seconds parseDuration(std::string_view text);

} // namespace unwindle::campaign
