#pragma once

#include "lowering/proof/runner.h"
#include "oracle/judge/matcher.h"
#include <llvm/ADT/DenseSet.h>

namespace unwindle::proof {

/// Whether the right side has halted as the left side allows. It is the symbolic twin of
/// `judge::Matcher`, and keeps what it learns of addresses in the state.
class EventRefinement {
public:
  EventRefinement(PathContext& pathContext, Runner& source, Runner& target)
      : pathContext(pathContext), source(source), target(target), terms(pathContext.terms),
        lifetimes(judge::lifetimesOf(pathContext.interface.program)) {}

  /// If not, the state's last moment holds the condition under which they differ.
  bool holds(const Halt& left, const Halt& right);
  /// Why two halts that agree prove nothing. Empty if they do.
  std::string doubtAbout(const Halt& left, const Halt& right);

  bool differsInMemory = false; ///< That was why the last two did not agree.

private:
  bool excludes(smt::Query query, Term condition);
  bool matches(const Word& left, const Word& right);
  bool isSameObject(Place left, Place right);
  bool tracks(judge::Lifetime lifetime, Place left, Value right);

  bool matchesUndef(Term expected, Term observed, Term matters);
  bool hasSameMemory(const Halt& halt);
  bool hasSameStorage(Block block, Place twin);
  bool hasSameContents(Block block, Place twin);
  bool isSameValue(Value left, Value right, core::Type type = core::Type::U64);
  bool hasSameWatches();
  bool hasSameDeallocations(const Halt& left, const Halt& right);
  bool isTaken(Block left, Place right);

  PathContext& pathContext;
  Runner& source;
  Runner& target;
  Terms& terms;
  core::Table<core::CalleeId, judge::Lifetime> lifetimes;
  llvm::SmallDenseSet<Block> shown; ///< By the event that is being compared.
};

} // namespace unwindle::proof
