// The known bugs of Clang.

#include "harness/known/shipped.h"

#include "harness/known/shared_models.h"

namespace unwindle::known {

using namespace core;
using enum SourceConstruct;

namespace {

constexpr std::array extendedRules{Rule::ExtendedTemporary, Rule::RangeTemporary,
                                   Rule::PrvalueAggregateExtension};

void leakWhenTemporaryThrows(Editor& editor) {
  for (Site cleanup : editor.cleanups(Rule::ScopeExit))
    loseWhileTemporariesEnd(editor, cleanup);
  for (Site cleanup : editor.cleanups(extendedRules))
    loseWhileTemporariesEnd(editor, cleanup);
}

void leakReturnedObject(Editor& editor) {
  for (Site cleanup : editor.cleanups(Rule::ReturnedObject))
    editor.lose(cleanup, RunsOn::Unwinding);
  loseReturnedVariable(editor);
}

void leakAfterList(Editor& editor) {
  for (Site cleanup : editor.cleanups(extendedRules))
    loseAfterItsList(editor, cleanup);
}

/// Clang tests the flag of a withdrawn cleanup only if an exception could reach it before. One that
/// is the newest needs no flag.
void keepUnusedCleanup(Editor& editor, Site cleanup) {
  for (Site cancel : editor.cancelsOf(cleanup)) {
    bool isCovered = false;
    bool isUsed = false;
    for (Site site : editor.between(cleanup, cancel)) {
      isCovered |= as<Cleanup>(site) || as<Live>(site);
      isUsed |= editor.mayThrow(site) && !editor.isInCleanup(site);
    }
    if (isCovered && !isUsed)
      editor.keepForUnwinding(cleanup, cancel);
  }
}

void freeFinishedNew(Editor& editor) {
  for (Site cleanup : editor.cleanups(Rule::NewStorage))
    keepUnusedCleanup(editor, cleanup);
}

void freeThrownException(Editor& editor) {
  for (Site cleanup : editor.cleanups(Rule::ExceptionStorage))
    keepUnusedCleanup(editor, cleanup);
}

} // namespace

std::vector<Row> bugsOfClang() {
  return {
      {"returned-object-leaks",
       "The returned object leaks when a destructor throws during the return",
       {"bugs/return-value-local-dtor-throws.cpp"},
       leakReturnedObject,
       "llvm/llvm-project #12658"},
      {"initialised-variable-leaks",
       "A finished variable leaks when a temporary of its initialiser throws from its destructor",
       {"bugs/variable-initializer-temp-dtor-throws.cpp"},
       leakWhenTemporaryThrows,
       "LLVM Discourse topic 23529"},
      {"abandoned-return",
       "A variable leaks after an exception has abandoned its return",
       {"bugs/nrvo-abandoned-return.cpp"},
       loseAfterAbandonedReturn},
      {"nested-list-temporary-leaks",
       "An extended temporary leaks when something throws after its list is complete",
       {"bugs/nested-list-extended-temporary-leaks.cpp"},
       leakAfterList},
      {.name = "finished-new-is-freed",
       .title = "A finished new-expression is freed by a later throw",
       .cases = {"bugs/finished-new-is-freed.cpp"},
       .model = freeFinishedNew,
       .corrupts = true},
      {.name = "exception-freed-in-flight",
       .title = "An exception that is thrown in a conditional is freed in flight",
       .cases = {"bugs/conditional-throw-frees-exception.cpp"},
       .model = freeThrownException,
       .corrupts = true},
      {"abandoned-static-temporary",
       "A temporary of a static variable lasts until exit when the initialiser throws",
       {"bugs/abandoned-static-temporary.cpp"},
       keepAbandonedStaticTemporary,
       "CWG2257"},
  };
}

} // namespace unwindle::known
