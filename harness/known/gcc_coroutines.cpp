// GCC splits a full-expression that has an await into steps, at its outermost commas and branches.
// The temporaries of a step become variables ahead of it. Its suspensions come next, then the rest.

#include "harness/known/gcc_models.h"

#include "oracle/core/walk.h"

#include <llvm/ADT/SetVector.h>

namespace unwindle::known::gcc {

using namespace core;
using enum SourceConstruct;

namespace {

using Statements = llvm::ArrayRef<Statement>;

/// How many statements make the temporary that begins with the first.
size_t lengthOfTemporary(Statements statements) {
  int depth = 0;
  for (auto [index, statement] : llvm::enumerate(statements)) {
    depth +=
        (isIn(&statement, StartOfTemporary) ? 1 : 0) - (isIn(&statement, EndOfTemporary) ? 1 : 0);
    if (depth == 0)
      return index + 1;
  }
  return statements.size();
}

bool isOutermostBranch(Site site) {
  return as<If>(site) && !isIn(site, Operator) && (isIn(site, Conditional) || isIn(site, Logical));
}

bool endsStep(Site site) {
  return isIn(site, EndOfLeftOperand) || isIn(site, EndOfMember) || isOutermostBranch(site);
}

Block split(const Block& block);

/// What GCC moves to the front of one step.
struct Front {
  Block temporaries;
  Block suspensions;

  /// Takes it from the start of the statements, which are then shorter. False if it is not there.
  bool take(Statements& statements) {
    if (isIn(&statements[0], Suspension)) {
      suspensions.push_back(statements.consume_front());
      return true;
    }
    if (!isIn(&statements[0], StartOfTemporary))
      return false;
    Block made = statements.take_front(lengthOfTemporary(statements));
    statements = statements.drop_front(made.size());
    remove(made.front().provenance, StartOfTemporary);
    remove(made.back().provenance, EndOfTemporary);
    llvm::append_range(temporaries, split(made));
    return true;
  }

  /// What is left of a statement without the temporaries and suspensions inside it.
  Statement strip(Statement statement) {
    if (!as<If>(&statement) && !as<Unordered>(&statement))
      return statement;
    for (Block* inner : blocksOf(statement)) {
      Block rest;
      for (Statements left = *inner; !left.empty();)
        if (!take(left))
          rest.push_back(strip(left.consume_front()));
      *inner = std::move(rest);
    }
    return statement;
  }
};

Statement withArmsSplit(Statement branch) {
  for (Block* arm : blocksOf(branch))
    *arm = split(*arm);
  return branch;
}

/// Takes one step from the statements, and gives it in GCC's order.
Block nextStep(Statements& left) {
  Front front;
  Block rest;
  for (bool hasEnded = false; !left.empty() && !hasEnded;) {
    if (!front.take(left)) {
      const Statement& next = left.consume_front();
      rest.push_back(isOutermostBranch(&next) ? withArmsSplit(next) : front.strip(next));
    }
    hasEnded = endsStep(left.data() - 1);
  }
  if (!left.empty() && as<Cleanup>(&left[0]))
    rest.push_back(left.consume_front());
  llvm::append_range(front.temporaries, front.suspensions);
  llvm::append_range(front.temporaries, rest);
  return std::move(front.temporaries);
}

Block split(const Block& block) {
  Block steps;
  for (Statements left = block; !left.empty();)
    llvm::append_range(steps, nextStep(left));
  return steps;
}

/// GCC gives each capture of such a closure a statement of its own.
bool isCaptureOfVariable(Site site) { return isIn(site, Lambda) && !isIn(site, Temporary); }

bool hasAwait(llvm::ArrayRef<Site> sites) {
  return llvm::any_of(sites, [](Site site) { return isIn(site, Suspension); });
}

/// The full-expressions with an await, by the scopes that own their awaiters.
llvm::SetVector<Site> awaitingScopes(const Editor& editor) {
  llvm::SetVector<Site> scopes;
  for (Site site : editor.all())
    if (as<Live>(site) && isIn(site, Await) && !isIn(site, RangeInitializer))
      if (Site scope = scopeAround(editor, site);
          as<Scope>(scope)->id == as<Live>(site)->owner && hasAwait(editor.inside(scope)))
        scopes.insert(scope);
  return scopes;
}

bool endsWith(const Editor& editor, Site site, Site scope) {
  return as<Cleanup>(site) && isTemporary(cleanupAt(site).rule) && editor.ownerOf(site) == scope;
}

/// Statements that end the temporaries that arise at these sites, newest first.
Block endingOf(Editor& editor, Site scope, llvm::ArrayRef<Site> sites) {
  Block steps;
  for (Site site : llvm::reverse(sites))
    if (endsWith(editor, site, scope))
      llvm::append_range(steps, editor.runNow(site));
  return steps;
}

void loseBesideAwait(Editor& editor, Rule rule) {
  for (Site scope : awaitingScopes(editor))
    for (Site site : editor.inside(scope))
      if (as<Cleanup>(site) && cleanupAt(site).rule == rule)
        editor.lose(site, RunsOn::Unwinding);
}

} // namespace

void hoistAwaits(Editor& editor) {
  for (Site scope : awaitingScopes(editor))
    if (llvm::none_of(editor.inside(scope), isCaptureOfVariable) &&
        split(as<Scope>(scope)->body) != as<Scope>(scope)->body)
      editor.rewrite(scope, split);
}

void endTemporariesWithBranch(Editor& editor) {
  for (Site scope : awaitingScopes(editor))
    for (Site site : editor.inside(scope))
      if (isOutermostBranch(site))
        if (Block ending = endingOf(editor, scope, editor.inside(site)); !ending.empty())
          editor.after(site, editor.wrongly(ending));
}

void leakTemporariesOfBranch(Editor& editor) {
  for (Site scope : awaitingScopes(editor))
    for (Site branch : editor.inside(scope)) {
      llvm::ArrayRef<Site> arms = editor.inside(branch);
      if (!isOutermostBranch(branch) ||
          llvm::none_of(arms, [&](Site site) { return editor.mayThrowWhenRun(site); }))
        continue;
      Block steps;
      for (Site site : arms)
        if (endsWith(editor, site, scope))
          steps.push_back({Cancel{cleanupAt(site).id}});
      llvm::append_range(steps, endingOf(editor, scope, arms));
      editor.after(branch, editor.wrongly(steps));
    }
}

void endTemporariesWithMember(Editor& editor) {
  for (Site scope : awaitingScopes(editor)) {
    llvm::ArrayRef<Site> left = editor.inside(scope);
    for (Site site : editor.inside(scope)) {
      if (!isIn(site, EndOfMember))
        continue;
      llvm::ArrayRef<Site> member = left.drop_back(editor.restOf(scope, site).size());
      left = editor.restOf(scope, site);
      if (Block ending = hasAwait(member) ? endingOf(editor, scope, member) : Block();
          !ending.empty())
        editor.after(site, editor.wrongly(ending));
    }
  }
}

void leakAwaitedVariable(Editor& editor) {
  for (Site cleanup : editor.cleanups({Rule::ScopeExit, Rule::ExtendedTemporary}))
    if (Site initializer = editor.initializerOf(cleanup);
        initializer && hasAwait(editor.inside(initializer)))
      loseWhileTemporariesEnd(editor, cleanup);
}

void leakNewBesideAwait(Editor& editor) { loseBesideAwait(editor, Rule::NewStorage); }

void leakExceptionBesideAwait(Editor& editor) { loseBesideAwait(editor, Rule::ExceptionStorage); }

void leakArrayBesideAwait(Editor& editor) {
  for (Site scope : awaitingScopes(editor))
    for (Site site : editor.inside(scope))
      if (site->provenance.object == ObjectKind::ArrayPart &&
          (isIn(site, InitializerList) || isIn(site, NewArray) ||
           hasAwait(editor.between(site, editor.cancelsOf(site)[0]))))
        editor.lose(site, RunsOn::Unwinding);
}

} // namespace unwindle::known::gcc
