#pragma once

#include "harness/triage/reduce/reducers.h"

#include <chrono>
#include <functional>

namespace unwindle::triage {

using Deadline = std::chrono::steady_clock::time_point;

inline bool isPast(const std::optional<Deadline>& deadline) {
  return deadline && Deadline::clock::now() >= *deadline;
}

/// What must stay true of a case while it shrinks.
struct InterestingnessTest {
  /// It is asked only about valid C++.
  std::function<std::optional<Hints>(const Source&)> holds;
  /// May be empty. Given many candidates in one file, each in a namespace, it names the entries of
  /// which the goal seems to hold, or none if the file is not valid. That only saves time: `holds`
  /// has the last word.
  std::function<std::vector<std::string>(const Source&)> screen = {};
  /// May be empty. Gets each case that is the best so far.
  std::function<void(const Source&)> keep = {};
  /// No edit is tried after it.
  std::optional<Deadline> deadline = {};
};

/// The most candidates and batches that one reduction tries, unless it is told otherwise.
constexpr unsigned defaultEffort = 5000;

/// A smaller case, renamed and formatted, of which the goal holds. `hints` are those of `source`.
Source shrink(const Source& source, const Profile& profile, Hints hints,
              const InterestingnessTest& interesting, unsigned effort = defaultEffort);
/// After the first edit of one reducer that keeps the goal, if there is one.
std::optional<Source> shrinkOnce(const Source& source, const Profile& profile, Hints hints,
                                 const InterestingnessTest& interesting, Reducer reducer);

} // namespace unwindle::triage
