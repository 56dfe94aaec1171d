#pragma once

// Stepping one side on one path, with no variables.

#include "lowering/proof/program.h"
#include "oracle/judge/trace.h"
#include "oracle/machine/event.h"

namespace unwindle::proof {

struct Replay {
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

Replay replay(Program& program, Hand hand, const Border& border, const core::Entry& entry,
              const Witness& witness, smt::Engine& engine);

/// Steps two sides that have no latitude together. Gives the event at which they part, if they do.
std::optional<size_t> firstDifference(Program& left, Program& right, const Border& border,
                                      const core::Entry& entry, const Witness& witness,
                                      smt::Engine& engine);

} // namespace unwindle::proof
