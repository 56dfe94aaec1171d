// GCC keeps one flag that says whether the result exists. It tests the flag only where an exception
// leaves the block of a `try` or the function.

#include "harness/known/gcc_models.h"

namespace unwindle::known::gcc {

using namespace core;

namespace {

bool isTryBlock(const Editor& editor, Site site) {
  const core::Try* attempt = editor.parentOf(site) ? as<core::Try>(editor.parentOf(site)) : nullptr;
  return attempt && llvm::any_of(attempt->body, [&](auto& each) { return &each == site; });
}

/// Around the site, the outermost scope of each try block and of the function.
std::vector<Site> testsAround(const Editor& editor, Site site) {
  std::vector<Site> tests;
  Site outermost = nullptr;
  for (; site; site = editor.parentOf(site)) {
    outermost = as<Scope>(site) ? site : outermost;
    if (outermost && (!editor.parentOf(site) || isTryBlock(editor, site)))
      tests.push_back(std::exchange(outermost, nullptr));
  }
  return tests;
}

/// If an exception leaves the scope with the flag set, the cleanup runs after all of the scope's.
void runLast(Editor& editor, Site scope, Register flag, Site cleanup, bool clearsFlag) {
  Block body = editor.copyOf(cleanupAt(cleanup).body);
  if (clearsFlag)
    body.insert(body.begin(), Editor::set(flag, false));
  Statement test = editor.newCleanup(RunsOn::Unwinding, scope, {Editor::when(flag, body)});
  Statement passed = editor.newCleanup(RunsOn::Normal, scope, {{Cancel{cleanupAt(&test).id}}});
  editor.atStartOf(scope, test);
  editor.atStartOf(scope, passed);
}

/// Statements that leave the cleanup to the next test of the flag.
Statement postponed(Editor& editor, Site cleanup, bool clearsFlag = true) {
  Register flag = editor.newFlag();
  for (Site scope : testsAround(editor, cleanup))
    runLast(editor, scope, flag, cleanup, clearsFlag);
  return editor.wrongly({{Cancel{cleanupAt(cleanup).id}}, Editor::set(flag, true)});
}

bool followsThrowingCleanup(const Editor& editor, Site site) {
  return llvm::any_of(editor.all(), [&](Site each) {
    return editor.precedes(each, site) && editor.mayThrowWhenRun(each);
  });
}

/// A flag that is set while one of these statements returns.
Register whileReturning(Editor& editor, Site cleanup, llvm::ArrayRef<Site> returns) {
  Register flag = editor.newFlag();
  editor.before(cleanup, Editor::set(flag, false));
  for (Site exit : returns) {
    editor.before(exit, Editor::set(flag, true));
    editor.before(exit, editor.newCleanup(RunsOn::Unwinding, scopeAround(editor, exit),
                                          {Editor::set(flag, false)}));
  }
  return flag;
}

/// The labels that a loop needs have its location.
bool isWrittenLabel(const Editor& editor, Site site) {
  return as<Label>(site) && llvm::none_of(editor.all(), [&](Site each) {
           return as<core::Loop>(each) && each->location == site->location;
         });
}

/// The outermost block of a function with a result ends in a stop.
bool hasOutermostVariableAfterLabel(const Editor& editor) {
  llvm::ArrayRef<Site> rest =
      editor.all().drop_until([&](Site site) { return isWrittenLabel(editor, site); });
  return llvm::any_of(rest, [&](Site site) {
    return as<Cleanup>(site) && as<Stop>(&as<Scope>(editor.ownerOf(site))->body.back());
  });
}

} // namespace

void destroyResultLate(Editor& editor) {
  for (Site cleanup : editor.cleanups(Rule::ReturnedObject))
    if (followsThrowingCleanup(editor, cleanup))
      editor.after(cleanup, editor.newCleanup(RunsOn::Unwinding, editor.ownerOf(cleanup),
                                              {postponed(editor, cleanup)}));
  forEachReturnedVariable(editor, [&](Site cleanup, llvm::ArrayRef<Site> returns) {
    if (!followsThrowingCleanup(editor, cleanup))
      return;
    Statement late =
        Editor::when(whileReturning(editor, cleanup, returns), {postponed(editor, cleanup)});
    editor.after(cleanup, editor.newCleanup(RunsOn::Normal, editor.ownerOf(cleanup), {late}));
  });
}

void destroyResultAtEachTry(Editor& editor) {
  for (Site cleanup : editor.cleanups(Rule::ReturnedObject))
    if (followsThrowingCleanup(editor, cleanup) && testsAround(editor, cleanup).size() > 1)
      editor.after(cleanup, editor.newCleanup(RunsOn::Unwinding, editor.ownerOf(cleanup),
                                              {postponed(editor, cleanup, /*clearsFlag=*/false)}));
}

void leakResultAfterLabel(Editor& editor) {
  for (Site cleanup : editor.cleanups(Rule::ReturnedObject))
    if (followsThrowingCleanup(editor, cleanup) && testsAround(editor, cleanup).size() == 1 &&
        hasOutermostVariableAfterLabel(editor))
      editor.lose(cleanup, RunsOn::Unwinding);
}

} // namespace unwindle::known::gcc
