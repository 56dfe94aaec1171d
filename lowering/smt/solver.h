#pragma once

// The one place that talks to Z3. It is asked in SMT-LIB, in the text that `--emit-smt` writes.

#include "lowering/smt/term.h"

#include <llvm/ADT/StringMap.h>

#include <memory>
#include <string>

namespace unwindle::smt {

/// Each is named for what would be wrong if it could be satisfied.
enum class Query : uint8_t {
  SkippedBranchIsTaken,
  ValuesDiffer,
  ValueIsUndefined,
  CountIsOutOfRange,
  RelationIsBroken,
};

using Model = llvm::DenseMap<Term, uint64_t>;

/// What Z3 has answered so far, and Z3 itself, which is slow to start. It serves one thread.
class Engine {
public:
  Engine();
  ~Engine();

private:
  friend class Solver;
  struct Context;
  enum class Answer : uint8_t { Satisfiable, Unsatisfiable, Unknown };

  /// If it can be satisfied, fills in the values of its variables.
  Answer ask(const std::string& text, unsigned effort, llvm::MutableArrayRef<uint64_t> values = {});

  std::unique_ptr<Context> context;
  /// With the effort that each was given.
  llvm::StringMap<std::pair<Answer, unsigned>> answers;
};

class Solver {
public:
  /// A count of Z3's own steps for one query, so that a verdict does not depend on the machine's
  /// load.
  static constexpr unsigned usualEffort = 1'000'000;

  Solver(Engine& engine, Terms& terms, bool keepsObligations, unsigned effort = usualEffort)
      : engine(engine), terms(terms), keepsObligations(keepsObligations), effort(effort) {}

  /// True only if no values meet the facts and the condition. Without an answer it is false.
  bool excludes(Query query, llvm::ArrayRef<Term> facts, Term condition);
  /// The same, for "the two differ".
  bool provesEqual(Query query, llvm::ArrayRef<Term> facts, Term left, Term right);
  /// Values that meet all the conditions, if any are found.
  std::optional<Model> satisfy(llvm::ArrayRef<Term> conditions);

  /// Those that went to Z3.
  uint64_t queries() const { return asked; }
  bool timedOut() const { return sawTimeout; }
  /// Everything that was excluded, as a script to which every answer is `unsat`.
  const std::string& obligations() const { return script; }

private:
  using Conditions = llvm::SmallVector<Term, 8>;
  Conditions relevantTo(llvm::ArrayRef<Term> facts, Term condition) const;
  std::optional<Model> guess(llvm::ArrayRef<Term> conditions) const;
  void keep(Query query, llvm::ArrayRef<Term> conditions);

  Engine& engine;
  Terms& terms;
  bool keepsObligations;
  unsigned effort;
  bool sawTimeout = false;
  uint64_t asked = 0;
  std::string script;
  llvm::StringMap<bool> kept;
};

} // namespace unwindle::smt
