#pragma once

// Stepping one side on one path, with no variables.

#include "lowering/proof/program.h"
#include "oracle/judge/trace.h"
#include "oracle/machine/event.h"

namespace unwindle::proof {

struct ConcreteRun {
  /// As a native run would record it. Undefined behaviour ends it with a crash.
  judge::Trace trace;
  /// The same, with the words that are not defined left open.
  std::vector<machine::Event> events;
  std::optional<machine::Fault> fault;
  /// For each event, whether it shows poison or undef.
  std::vector<bool> showsUndefined;
  /// It has frozen poison, so another run may differ.
  bool hasGuessed = false;
};

ConcreteRun replay(Program& program, Side which, const Interface& interface,
                   const core::Entry& entry, const Witness& witness, smt::Engine& engine);

/// Where two sides part, with their events up to there.
struct Parting {
  ConcreteRun left;
  ConcreteRun right;
  std::string summary;
  bool hasFailedAllocation = false;
};

/// Steps two sides that have no latitude together. None unless they part, on a path on which the
/// left side is defined.
std::optional<Parting> firstDifference(Program& left, Program& right, const Interface& interface,
                                       const core::Entry& entry, const Witness& witness,
                                       smt::Engine& engine);

} // namespace unwindle::proof
