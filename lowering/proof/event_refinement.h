#pragma once

#include "lowering/proof/runner.h"
#include "oracle/judge/matcher.h"

namespace unwindle::proof {

/// Whether the right side has halted as the left side allows. It is the symbolic twin of
/// `judge::Matcher`, and keeps what it learns of addresses in the state.
class EventRefinement {
public:
  explicit EventRefinement(PathContext& pathContext)
      : pathContext(pathContext), terms(pathContext.terms),
        lifetimes(judge::lifetimesOf(pathContext.interface.program)) {}

  /// If not, the state's last moment holds the condition under which they differ.
  bool holds(const Halt& left, const Halt& right, bool comparesStacks);

private:
  bool excludes(smt::Query query, Term condition);
  bool matches(const Word& left, const Word& right);
  bool isSameObject(Place left, Place right);
  bool tracks(judge::Lifetime lifetime, Place left, Value right);

  PathContext& pathContext;
  Terms& terms;
  core::Table<core::CalleeId, judge::Lifetime> lifetimes;
};

} // namespace unwindle::proof
