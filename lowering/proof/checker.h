#pragma once

// The checker builds a simulation between two programs, and Z3 checks each step of it.
//
// The claim: whatever the environment decides, the right side's trace is one that the left side
// permits, unless the left side is undefined on that path.
//
// Why it is sound. Both sides are cut at every event. The relation at a pair of cut points is a
// set of states with variables, and the start is in it. From each such state the checker takes
// every answer of the environment, every branch of the right side that the solver cannot exclude,
// and then every such branch of the left side. Of the left side's latitude it needs one option, and
// of the right side's all. Each of these runs must end in one of three ways:
//
//  1. The left side is undefined before its next event.
//  2. Both halt at events that agree for all values, and the program has ended.
//  3. Both halt at events that agree for all values, in a state that is an instance of one in the
//     relation. If it is not, the relation grows, and the new state is checked in its turn.
//
// When nothing is left to check, the relation is closed under steps, and induction on the number
// of events gives the claim for traces of any length. A run is a finite number of steps, so a side
// that loops with no event is never taken to agree: both must loop together, or the result is only
// bounded. A query with no answer counts as one that can be satisfied.
//
// What it assumes: that the interpreters give the meaning of the core language, of LLVM IR and of
// the exception runtimes; that Z3 and the identities in lowering/smt/simplify.cpp are right; that
// the environment does no more than docs/semantics.md says; and, of a case's IR, that
// the promises which ir/features.cpp does not list as modelled are true. A false one is found at
// the stage that acts on it.

#include "lowering/proof/event_refinement.h"
#include "lowering/proof/program.h"
#include "lowering/proof/relation.h"

#include <queue>
#include <set>
#include <unordered_map>

namespace unwindle::proof {

/// The guesses of one attempt. A proof is sound with any of them.
struct Strategy {
  Options options;
  Bounds bounds;
  /// If not, no state is generalised, and they are checked in the order of their depth.
  bool joins = true;
  /// Cut points at which a join has lost too much.
  llvm::DenseSet<uint64_t> precise;
};

class Checker {
public:
  struct Outcome {
    enum class Kind : uint8_t {
      Closed,
      Differs,
      StopReason, ///< A side has met something outside the model.
      Exhausted,  ///< The time or the room for states is used up.
    };
    Kind kind = Kind::Closed;
    HistoryStep historyStep = HistoryStep::Start;
    machine::Fault stopReason = {};
    /// The bounds at which runs were given up.
    std::set<std::string> bounds = {};
    std::string doubt = {};
    bool sawUndefined = false;
    /// Whether any path ends, or goes on for ever, without being undefined.
    bool sawDefined = false;
    uint32_t eventsSettled = 0;
    uint64_t cutPoints = 0;
  };

  Checker(PathContext& pathContext, Program& left, Program& right, const core::Entry& entry,
          Strategy& strategy);

  /// The deadline is in `threadSeconds`.
  Outcome check(double deadline);

private:
  struct Node {
    State state;
    uint32_t depth = 0;
    uint32_t joins = 0;
    Halt::Kind halt = Halt::Kind::Event;
    bool isWaiting = false;
    bool isWide = false; ///< It has taken in states that differ in what steers.
  };
  struct Waiting {
    llvm::SmallVector<uint32_t, 10> progress;
    Node* node;
    bool operator<(const Waiting& other) const { return other.progress < progress; }
  };
  struct Arrival {
    State state;
    Halt::Kind halt;
  };

  void expand(const Node* node);
  bool followLeft(const State& from, const Halt& observed, Script script);
  bool runLeft(const State& from, const Halt& observed, Script& script);
  bool fail(Outcome::Kind kind, HistoryStep historyStep, machine::Fault stopReason = {});
  void arrive(Arrival arrival, uint32_t depth);
  bool absorb(Node& node, const State& state, bool takesFlags, uint64_t key);
  void enqueue(Node& node);

  PathContext& pathContext;
  const core::Entry& entry;
  Strategy& strategy;
  std::unique_ptr<Runner> left;
  std::unique_ptr<Runner> right;
  EventRefinement refinement;
  Relation relation;

  std::deque<Node> nodes;
  std::unordered_map<uint64_t, llvm::SmallVector<Node*, 2>> cutPoints;
  std::priority_queue<Waiting> waiting;
  std::vector<Arrival> arrivals;
  Outcome outcome;
  double deadline = 0;
  uint32_t runs = 0;
};

} // namespace unwindle::proof
