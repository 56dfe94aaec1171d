#pragma once

#include "oracle/judge/judge.h"

namespace unwindle::judge {

/// One permitted execution of a path, with the cleanup behind each event.
struct Execution {
  /// The events `begin` up to `end` came from one run of the cleanup at `site`.
  struct Span {
    machine::Point site;
    size_t begin;
    size_t end;
    bool unwinding;
    std::vector<machine::Point> stack; ///< Where each function was when it began.
    /// The raises `firstRaise` up to `endRaise` happened while it ran.
    size_t firstRaise;
    size_t endRaise;
    bool destroysCoroutine = false;
    core::Rule rule = {};

    /// It belongs to an exit that may cut an initialisation short.
    bool interrupts() const { return unwinding || destroysCoroutine; }
  };
  template <class What> struct Mark {
    size_t position; ///< The number of events before it.
    What what;
  };

  machine::Status status = machine::Status::Finished;
  uint64_t steps = 0;
  std::vector<machine::Event> events;
  /// Of the words of memory of all events, end to end.
  std::vector<machine::Label> labels;
  std::vector<size_t> labelEnds;                        ///< One for each event.
  std::vector<core::Location> locations;                ///< One for each event.
  std::vector<std::optional<machine::Point>> outermost; ///< Where the entry was, at each event.
  std::vector<Span> spans;                              ///< In the order in which they began.
  std::vector<machine::Point> calls;
  std::vector<Mark<machine::Point>> withdrawals;
  std::vector<machine::Point> neverRun; ///< Cleanups that were still registered at the end.
  std::vector<Mark<core::Rule>> reliances;
  std::vector<Mark<core::Location>> raises;

  /// The events as a native run would give them, with the machine's own addresses.
  /// A word that may be anything is taken from `beside`, where that has the same event. So is the
  /// address of each object in the first `agreed` events, since a compiler may reuse one.
  Trace trace(const Trace* beside = nullptr, size_t agreed = 0) const;
};

/// Takes `choices` first, and follows them and `habits` after that. With `dropped`, it is no longer
/// a permitted execution: the cleanup of that span does not run.
Execution execute(const machine::Code& code, const core::Entry& entry, const paths::Path& path,
                  const Choices& choices = {}, const Habits& habits = {},
                  std::optional<size_t> dropped = {});

} // namespace unwindle::judge
