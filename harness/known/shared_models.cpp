#include "harness/known/shared_models.h"

namespace unwindle::known {

using namespace core;

namespace {

/// Unwinding misses the cleanup from where the flag is set to the end of its initialiser.
Register loseInInitializer(Editor& editor, Site cleanup) {
  Register flag = editor.newFlag();
  editor.before(cleanup, Editor::set(flag, false));
  editor.after(editor.initializerOf(cleanup), Editor::set(flag, false));
  editor.lose(cleanup, RunsOn::Unwinding, flag);
  return flag;
}

} // namespace

void forEachReturnedVariable(Editor& editor,
                             llvm::function_ref<void(Site, llvm::ArrayRef<Site>)> each) {
  for (Site cleanup : editor.cleanups(Rule::ScopeExit)) {
    std::vector<Site> returns;
    for (Site site : editor.restOf(editor.ownerOf(cleanup), cleanup))
      if (as<core::Return>(site) && as<core::Return>(site)->spared == cleanupAt(cleanup).id)
        returns.push_back(site);
    if (!returns.empty())
      each(cleanup, returns);
  }
}

Site scopeAround(const Editor& editor, Site site) {
  Site parent = editor.parentOf(site);
  return as<Scope>(parent) ? parent : scopeAround(editor, parent);
}

void loseWhileTemporariesEnd(Editor& editor, Site cleanup) {
  if (Site initializer = editor.initializerOf(cleanup);
      initializer && llvm::any_of(editor.inside(initializer), [&](Site site) {
        return editor.mayThrow(site) && editor.isInCleanup(site);
      }))
    editor.atEndOf(initializer, Editor::set(loseInInitializer(editor, cleanup), true));
}

void loseAfterItsList(Editor& editor, Site cleanup) {
  std::optional<Register> flag;
  bool hasEnded = false;
  for (Site site : editor.restOf(editor.ownerOf(cleanup), cleanup)) {
    if (site->provenance.lists == 0 && !isIn(site, SourceConstruct::RangeInitializer))
      break;
    hasEnded |= site->provenance.olderLists < cleanup->provenance.lists;
    if (!hasEnded || editor.isInCleanup(site) || !(editor.mayThrow(site) || as<Perform>(site)))
      continue;
    if (!flag) {
      flag = editor.newFlag();
      editor.before(cleanup, Editor::set(*flag, false));
      editor.lose(cleanup, RunsOn::Unwinding, flag);
    }
    editor.before(site, Editor::set(*flag, true));
    editor.after(site, Editor::set(*flag, false));
  }
}

void loseReturnedVariable(Editor& editor) {
  forEachReturnedVariable(editor, [&](Site cleanup, llvm::ArrayRef<Site> returns) {
    Register isReturning = editor.newFlag();
    editor.before(cleanup, Editor::set(isReturning, false));
    editor.lose(cleanup, RunsOn::Normal, isReturning);
    for (Site exit : returns) {
      editor.before(exit, Editor::set(isReturning, true));
      editor.before(exit, editor.newCleanup(RunsOn::Unwinding, scopeAround(editor, exit),
                                            {Editor::set(isReturning, false)}));
    }
  });
}

void loseAfterAbandonedReturn(Editor& editor) {
  forEachReturnedVariable(editor, [&](Site cleanup, llvm::ArrayRef<Site> returns) {
    Register wasAbandoned = editor.newFlag();
    editor.before(cleanup, Editor::set(wasAbandoned, false));
    editor.lose(cleanup, RunsOn::Normal, wasAbandoned);
    for (Site exit : returns)
      editor.before(exit, editor.newCleanup(RunsOn::Unwinding, scopeAround(editor, exit),
                                            {Editor::set(wasAbandoned, true)}));
  });
}

void keepAbandonedStaticTemporary(Editor& editor) {
  for (Site cleanup : editor.cleanups(Rule::AbandonedStaticTemporary))
    editor.lose(cleanup, RunsOn::Unwinding);
}

} // namespace unwindle::known
