#pragma once

// The judge blames a compiler only when no execution of the machine produces the observed trace.
//
// Why that is sound: the machine stops at every point where implementations may differ, and the
// judge goes on with every option. It drops a state only when its next event is not the observed
// one, when its choices are impossible, or when an equal state was already at the same place in the
// trace. If any state that is left meets undefined behaviour, something outside the model or a
// limit, there is no verdict. So "wrong" means that every permitted execution was tried.

#include "oracle/judge/matcher.h"
#include "oracle/paths/explore.h"

#include <llvm/ADT/DenseMap.h>

namespace unwindle::judge {

/// The options that one compiler was last seen to pick. They only save time.
class Habits {
public:
  uint32_t optionFor(const machine::Choice& choice) const {
    auto learnt = options.find(choice.site);
    if (learnt != options.end() && learnt->second < choice.options)
      return learnt->second;
    return startsFromUsual ? choice.usual : 0;
  }
  void learn(uint64_t site, uint32_t option) { options[site] = option; }

  /// If not, it starts from the first options, as exploration does.
  bool startsFromUsual = true;

private:
  llvm::DenseMap<uint64_t, uint32_t> options;
};

/// The options taken by one execution, in order.
using Choices = std::vector<uint32_t>;

struct Judgement {
  enum class Outcome : uint8_t { Right, Wrong, NotJudged };
  Outcome outcome = Outcome::Right;
  std::optional<paths::StopReason> stopReason = {}; ///< Why it was not judged.
  /// The executions that followed a wrong trace furthest, the best first.
  std::vector<Choices> nearest = {};
  /// The best of them was refused only because two live objects share an address.
  bool sawOverlap = false;
  /// The calls are those of a permitted execution, and only what they show of memory is not.
  bool isOfMemory = false;
  /// Likely to be equal for wrong traces of one entry that have one cause.
  uint64_t symptom = 0;
  /// What the executions that followed a wrong trace for a while depend on.
  machine::Hazards hazards = 0;
  size_t followed = 0; ///< How many items of a wrong trace the nearest execution has too.
};

/// Why the item says nothing about what the native run would have done next, if it does not.
std::optional<std::string> whyCutShort(const Trace& observed, size_t position);

class Judge {
public:
  explicit Judge(const machine::Code& code)
      : code(code), lifetimes(lifetimesOf(code.program)), scratch(code) {}

  /// Moves on to another path. Traces of one path that differ only in addresses are judged once.
  /// `permitted` is a trace of that path, if one is at hand.
  void select(const core::Entry& newEntry, const paths::Path& newPath,
              const machine::EventLog* permitted = nullptr);
  Judgement judge(const Trace& observed, Habits& habits);

  /// A trace is not judged if that takes more choices than this.
  size_t forkLimit = 2'000'000;

private:
  bool matches(const Trace& observed, const machine::EventLog& permitted) const;
  bool matchesHabits(const Trace& observed, const Habits& habits);
  Judgement search(const Trace& observed, Habits& habits, bool seesMemory) const;

  const machine::Code& code;
  core::Table<core::CalleeId, Lifetime> lifetimes;
  machine::Machine scratch;
  const core::Entry* entry = nullptr;
  const paths::Path* path = nullptr;
  // Permitted traces of the path.
  const machine::EventLog* givenTrace = nullptr;
  std::vector<machine::EventLog> foundTraces;
  machine::EventLog scratchTrace;
};

} // namespace unwindle::judge
