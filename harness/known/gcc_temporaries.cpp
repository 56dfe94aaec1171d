// GCC registers the cleanups of extended temporaries only once their variable is complete. Until
// then it guards them in other ways, which overlap or leave gaps.

#include "harness/known/gcc_models.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/MapVector.h>

namespace unwindle::known::gcc {

using namespace core;
using enum SourceConstruct;

namespace {

constexpr std::array extendedRules{Rule::ExtendedTemporary, Rule::PrvalueAggregateExtension};

bool isExtendedBy(const Editor& editor, Site temporary, Site variable) {
  if (!editor.precedes(temporary, variable) ||
      editor.ownerOf(temporary) != editor.ownerOf(variable) ||
      editor.initializerOf(temporary) != editor.initializerOf(variable))
    return false;
  if (editor.initializerOf(variable))
    return true;
  // An initialiser has no scope if nothing ends with it.
  return temporary->provenance.lists != 0 &&
         llvm::all_of(editor.between(temporary, variable),
                      [](Site site) { return site->provenance.olderLists != 0; });
}

std::vector<Site> outlasting(const Editor& editor, Site initializer, llvm::ArrayRef<Rule> rules) {
  std::vector<Site> found = editor.cleanups(rules);
  std::erase_if(found, [&](Site each) { return editor.initializerOf(each) != initializer; });
  return found;
}

/// The first guard is around each destructor of a temporary. The second is a temporary itself.
void guardTwice(Editor& editor, Site initializer, llvm::ArrayRef<Site> extended) {
  Block steps;
  for (Site variable : outlasting(editor, initializer, Rule::ScopeExit))
    llvm::append_range(steps, editor.runNow(variable));
  for (Site cleanup : extended) {
    Register isPassed = editor.newFlag();
    editor.after(cleanup, Editor::set(isPassed, false));
    editor.after(cleanup,
                 editor.newCleanup(RunsOn::Normal, initializer, {Editor::set(isPassed, true)}));
    Block body = editor.copyOf(cleanupAt(cleanup).body);
    body.push_back(Editor::when(isPassed, {{Cancel{cleanupAt(cleanup).id}}}));
    steps.push_back(Editor::when(editor.isPending(cleanup), body));
  }
  editor.atEndOf(initializer,
                 editor.newCleanup(RunsOn::Unwinding, initializer, {editor.wrongly(steps)}));
}

} // namespace

void endExtendedBeforeVariable(Editor& editor) {
  std::vector<Site> extended = editor.cleanups(extendedRules);
  for (Site variable : editor.cleanups(Rule::ScopeExit)) {
    Block moves;
    for (Site cleanup : extended)
      if (!isIn(cleanup, BindingPart) && isExtendedBy(editor, cleanup, variable))
        llvm::append_range(moves, editor.moved(cleanup, editor.ownerOf(cleanup)));
    Site initializer = editor.initializerOf(variable);
    if (!moves.empty())
      editor.after(initializer ? initializer : variable, editor.wrongly(moves));
  }
}

void repeatExtendedWhenTemporaryThrows(Editor& editor) {
  llvm::SmallDenseSet<Site> seen;
  for (Site cleanup : editor.cleanups(extendedRules)) {
    Site initializer = editor.initializerOf(cleanup);
    if (!initializer || !seen.insert(initializer).second ||
        llvm::none_of(editor.cleanupsOwnedBy(initializer),
                      [&](Site each) { return editor.mayThrowWhenRun(each); }))
      continue;
    std::vector<Site> extended = outlasting(editor, initializer, extendedRules);
    std::erase_if(extended, [](Site each) { return isIn(each, ArrayObject); });
    if (!extended.empty())
      guardTwice(editor, initializer, extended);
  }
}

void leakExtendedArray(Editor& editor) {
  for (Site cleanup : editor.cleanups(extendedRules))
    if (isIn(cleanup, ArrayObject))
      loseWhileTemporariesEnd(editor, cleanup);
}

void repeatBoundTemporary(Editor& editor) {
  for (Site cleanup : editor.cleanups(Rule::ExtendedTemporary)) {
    if (!isIn(cleanup, Binding) || isIn(cleanup, BindingPart))
      continue;
    Site initializer = editor.initializerOf(cleanup);
    Site scope = initializer ? initializer : editor.ownerOf(cleanup);
    Register isInGet = editor.newFlag();
    bool hasGet = false;
    for (Site site : editor.restOf(scope, cleanup)) {
      if (!isIn(site, Binding))
        break;
      if (!isIn(site, BindingPart) || editor.isInCleanup(site) || !editor.mayThrow(site))
        continue;
      hasGet = true;
      editor.before(site, Editor::set(isInGet, true));
      editor.after(site, Editor::set(isInGet, false));
    }
    if (!hasGet)
      continue;
    Statement again = editor.wrongly(editor.copyOf(cleanupAt(cleanup).body));
    editor.before(cleanup, Editor::set(isInGet, false));
    editor.before(cleanup,
                  editor.newCleanup(RunsOn::Unwinding, editor.ownerOf(cleanup), {Editor::when(isInGet, {again})}));
  }
}

void endCastTemporaryEarly(Editor& editor) {
  for (Site cleanup : editor.cleanups(extendedRules))
    if (!isIn(cleanup, MemberOfCast) || isIn(cleanup, List))
      continue;
    else if (Site initializer = editor.initializerOf(cleanup))
      editor.after(cleanup, editor.wrongly(editor.moved(cleanup, initializer)));
    else
      editor.after(cleanup, editor.wrongly(editor.runNow(cleanup)));
}

void endRangeArgumentsInTextOrder(Editor& editor) {
  llvm::MapVector<Site, std::vector<Site>> byInitializer;
  for (Site cleanup : editor.cleanups({Rule::RangeTemporary, Rule::Parameter}))
    if (isIn(cleanup, RangeInitializer) && editor.initializerOf(cleanup))
      byInitializer[editor.initializerOf(cleanup)].push_back(cleanup);
  for (const auto& [initializer, cleanups] : byInitializer) {
    if (cleanups.size() < 2 || llvm::none_of(editor.inside(initializer), as<Unordered>))
      continue;
    Block moves;
    for (Site cleanup : cleanups)
      llvm::append_range(moves, editor.moved(cleanup, editor.ownerOf(cleanup)));
    editor.after(initializer, editor.wrongly(moves));
  }
}

} // namespace unwindle::known::gcc
