// The known bugs of Clang.

#include "harness/known/shipped.h"

#include "harness/known/shared_models.h"
#include "oracle/core/walk.h"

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

bool isConditional(Site site) {
  return llvm::any_of(std::array{Conditional, Logical, Elvis},
                      [&](SourceConstruct each) { return isIn(site, each); });
}

/// Clang clears the flag of a conditional cleanup only if an exception could reach it before its
/// withdrawal, and needs none for the newest. When it optimises, the end of a temporary's storage
/// is a cleanup too.
template <class Newer> bool staysActive(const Editor& editor, Site cleanup, Site cancel) {
  llvm::ArrayRef<Site> sites = editor.between(cleanup, cancel);
  auto isStillThere = [&](Site site) {
    const Newer* newer = as<Newer>(site);
    if (!newer || newer->owner != cleanupAt(cleanup).owner)
      return false;
    if constexpr (std::is_same_v<Newer, Live>)
      return editor.function.slots[newer->slot].name == "temporary";
    else
      return editor.cancelsOf(site).empty();
  };
  return llvm::any_of(sites, isStillThere) && llvm::none_of(sites, [&](Site site) {
           return editor.mayThrow(site) && !editor.isInCleanup(site);
         });
}

template <class Newer> void freeFinishedNew(Editor& editor) {
  for (Site cleanup : editor.cleanups(Rule::NewStorage))
    for (Site cancel : editor.cancelsOf(cleanup))
      // The test for a null pointer is a branch too.
      if ((isConditional(cleanup) || as<If>(editor.parentOf(cleanup))) &&
          staysActive<Newer>(editor, cleanup, cancel))
        editor.keepForUnwinding(cleanup, cancel);
}

Statement corruption() { return {Stop{Stop::Kind::Undefined, "a known bug"}}; }

template <class Newer> void freeThrownException(Editor& editor) {
  for (Site cleanup : editor.cleanups(Rule::ExceptionStorage))
    for (Site cancel : editor.cancelsOf(cleanup))
      if (isConditional(cleanup) && staysActive<Newer>(editor, cleanup, cancel))
        editor.after(cancel, editor.wrongly({corruption()}));
}

Statement endOfStorage(const Editor& editor, SlotId slot) {
  return {Perform{{}, Primitive::EndLifetime, {slot, constant(editor.function.slots[slot].size)}}};
}

/// Runs a cleanup before its time, after which its storage may be reused.
Block endNow(Editor& editor, Site cleanup) {
  Block steps = editor.runNow(cleanup);
  for (Site site : editor.inside(cleanup))
    for (const Operand& operand : operandsOf(*site))
      if (operand.kind == Operand::Kind::Slot)
        steps.push_back(endOfStorage(editor, SlotId{operand.id}));
  return steps;
}

/// If one throws so early, what the initialiser has built may not be registered yet.
Block endAll(Editor& editor, llvm::ArrayRef<Site> cleanups) {
  Block steps;
  for (Site cleanup : llvm::reverse(cleanups))
    llvm::append_range(steps, endNow(editor, cleanup));
  return {{core::Try{std::move(steps), {{{}, editor.newFlag(), {corruption()}}}}}};
}

/// The temporary that a default member initialiser binds ends with the next scope that Clang has
/// opened: that of another such initialiser, of the full-expression, or else of the block.
void misplaceDefaultMemberTemporary(Editor& editor) {
  std::vector<Site> cleanups =
      editor.cleanups({Rule::Temporary, Rule::ExtendedTemporary, Rule::PrvalueAggregateExtension});
  for (Site cleanup : llvm::reverse(cleanups)) {
    if (!isIn(cleanup, DefaultMember) || !isIn(cleanup, List))
      continue;
    Site owner = editor.ownerOf(cleanup);
    bool isExtended = cleanupAt(cleanup).rule != Rule::Temporary;
    if (!isExtended && !isIn(cleanup, DefaultInMarkedExpression)) {
      editor.keepStorage(owner);
      editor.after(cleanup, editor.wrongly(editor.moved(cleanup, editor.blockAround(owner))));
    }
    if (!isIn(cleanup, isExtended ? DefaultInMarkedExpression : NestedDefaultMember))
      continue;
    if (Site initializer = editor.initializerOf(cleanup)) {
      Block steps = editor.moved(cleanup, initializer);
      editor.after(cleanup, editor.wrongly(std::move(steps)));
      editor.after(initializer, editor.wrongly(endNow(editor, cleanup)));
    }
    editor.after(cleanup, editor.wrongly(endAll(editor, cleanup)));
    for (Site site : editor.restOf(owner, cleanup)) {
      if (editor.isInCleanup(site) || site->provenance.olderLists >= cleanup->provenance.lists)
        continue;
      editor.before(site, editor.wrongly(endAll(editor, cleanup)));
      if (site->provenance.lists == 0)
        break;
    }
  }
}

void leakDefaultMemberClosure(Editor& editor) {
  for (auto [previous, site] : llvm::zip(editor.all(), llvm::drop_begin(editor.all())))
    if (as<Cleanup>(site) && cleanupAt(site).rule == Rule::DefaultMemberTemporary &&
        isIn(previous, Lambda) && !isIn(site, Lambda))
      editor.lose(site, RunsOn::Always);
}

template <SourceConstruct Around> void endRangeTemporaries(Editor& editor) {
  std::vector<Site> temporaries;
  for (Site site : editor.all()) {
    if (isIn(site, RangeInitializer)) {
      if (!isIn(site, Around) || !as<Cleanup>(site) || cleanupAt(site).rule != Rule::RangeTemporary)
        continue;
      temporaries.push_back(site);
      if (Site initializer = editor.initializerOf(site))
        editor.after(site, editor.wrongly(editor.moved(site, initializer)));
    } else if (!temporaries.empty()) {
      editor.before(site, editor.wrongly(endAll(editor, std::exchange(temporaries, {}))));
    }
  }
}

void endBindingTemporariesEarly(Editor& editor) {
  for (Site scope : editor.all()) {
    if (!as<Scope>(scope) || !isIn(scope, Binding))
      continue;
    const Block& body = as<Scope>(scope)->body;
    auto firstGet = llvm::find_if(
        body, [](const Statement& each) { return each.provenance.isIn(BindingPart); });
    if (firstGet == body.end())
      continue;
    Block steps = endAll(editor, editor.cleanupsOwnedBy(scope));
    for (Site site : editor.inside(scope))
      if (const auto* live = as<Live>(site); live && live->owner == as<Scope>(scope)->id)
        steps.push_back(endOfStorage(editor, live->slot));
    editor.before(&*firstGet, editor.wrongly(std::move(steps)));
  }
}

/// Clang asks for all the memory that there is, and goes on if it gets some.
void allocateBadLength(Editor& editor) {
  for (Site site : editor.all())
    if (const auto* call = as<Call>(site);
        call && call->callee.kind == Operand::Kind::Function && isIn(site, New) &&
        llvm::StringRef(editor.program.functions[FunctionId{call->callee.id}].symbol)
            .contains("throw_bad_length"))
      editor.before(site, editor.wrongly({corruption()}));
}

/// The parts of the function that runs a coroutine's body.
struct CoroutineBody {
  Site attempt;
  Register hasBegun;
};

std::optional<CoroutineBody> coroutineBodyIn(const Editor& editor) {
  const auto* attempt = llvm::find_if(editor.all(), as<core::Try>);
  if (!editor.function.resumable || attempt == editor.all().end())
    return std::nullopt;
  // Its first statement clears that flag.
  return {{*attempt, as<Compute>(editor.all()[0])->result}};
}

void endInitialAwaiterLate(Editor& editor) {
  std::optional<CoroutineBody> body = coroutineBodyIn(editor);
  Site initial = body ? &as<core::Try>(body->attempt)->body.at(0) : nullptr;
  if (!initial || !as<Scope>(initial))
    return;
  for (Site cleanup : editor.cleanupsOwnedBy(initial)) {
    Register isLate = editor.newFlag();
    editor.keepStorage(initial);
    editor.before(
        body->attempt,
        editor.newCleanup(RunsOn::All, editor.parentOf(body->attempt),
                          {Editor::when(isLate, editor.copyOf(cleanupAt(cleanup).body))}));
    Statement delay = editor.wrongly({{Cancel{cleanupAt(cleanup).id}}, Editor::set(isLate, true)});
    editor.after(cleanup, editor.newCleanup(RunsOn::Unwinding, initial,
                                            {Editor::when(body->hasBegun, {delay})}));
  }
}

/// After an exception from `unhandled_exception`, `destroy` goes to the wrong place.
void spoilDestroyer(Editor& editor, const CoroutineBody& body) {
  Site cleanup = editor.cleanupsOwnedBy(editor.parentOf(body.attempt)).at(0);
  const Statement& setsDestroyer = as<If>(&cleanupAt(cleanup).body.at(0))->then.back();
  Store spoils = *as<Store>(&setsDestroyer);
  spoils.value = constant(0);
  editor.after(&setsDestroyer, editor.wrongly({{spoils}}));
}

void destroyUnbuiltFinalAwaiter(Editor& editor) {
  std::optional<CoroutineBody> body = coroutineBodyIn(editor);
  Site block = body ? editor.parentOf(body->attempt) : nullptr;
  if (block && llvm::any_of(editor.restOf(editor.parentOf(block), block), [](Site site) {
        return as<Cleanup>(site) && cleanupAt(site).rule == Rule::Temporary;
      }))
    spoilDestroyer(editor, *body);
}

/// It needs an await that transfers control to another coroutine.
void destroyAtOldSuspension(Editor& editor) {
  auto transfers = [&](Site site) {
    const auto* call = as<Call>(site);
    bool isFound = false;
    if (call && call->callee.kind == Operand::Kind::Function && isIn(site, Suspension))
      if (const Function& callee = editor.program.functions[FunctionId{call->callee.id}];
          callee.provider == Provider::Nobody)
        forEachStatement(callee.body, [&](const Statement& each) {
          isFound |= as<Perform>(&each) && as<Perform>(&each)->primitive == Primitive::CheckObject;
        });
    return isFound;
  };
  if (std::optional<CoroutineBody> body = coroutineBodyIn(editor);
      body && llvm::any_of(editor.inside(body->attempt), transfers))
    spoilDestroyer(editor, *body);
}

void repeatRangeTemporaries(Editor& editor) {
  for (Site cleanup : editor.cleanups(Rule::RangeTemporary))
    if (isIn(cleanup, BesideImmediates))
      editor.after(cleanup,
                   editor.newCleanup(RunsOn::All, editor.ownerOf(cleanup),
                                     {editor.wrongly(editor.copyOf(cleanupAt(cleanup).body))}));
}

/// Without the optimiser, the pointer to the exception in flight is kept in the state.
void readExceptionFromFreedState(Editor& editor) {
  for (Site cleanup : editor.cleanups(Rule::CoroutineState))
    if (const Block& body = cleanupAt(cleanup).body;
        !editor.function.resumable && cleanupAt(cleanup).runsOn == RunsOn::Unwinding &&
        as<If>(&body.back()))
      editor.after(&as<If>(&body.back())->then.back(), editor.wrongly({corruption()}));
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
       .model = freeFinishedNew<Cleanup>,
       .corrupts = true},
      {.name = "exception-freed-in-flight",
       .title = "An exception that is thrown in a conditional is freed in flight",
       .cases = {"bugs/conditional-throw-frees-exception.cpp"},
       .model = freeThrownException<Cleanup>,
       .corrupts = true},
      {"abandoned-static-temporary",
       "A temporary of a static variable lasts until exit when the initialiser throws",
       {"bugs/abandoned-static-temporary.cpp"},
       keepAbandonedStaticTemporary,
       "CWG2257"},
      {.name = "optimised-new-is-freed",
       .title = "A finished new-expression is freed by a later throw",
       .cases = {"bugs/optimised-conditional-frees-storage.cpp"},
       .model = freeFinishedNew<Live>,
       .tracker = "corpus/bugs/finished-new-is-freed.cpp",
       .corrupts = true},
      {.name = "optimised-exception-is-freed",
       .title = "An exception that is thrown in a conditional is freed in flight",
       .cases = {"bugs/optimised-conditional-frees-storage.cpp"},
       .model = freeThrownException<Live>,
       .tracker = "corpus/bugs/conditional-throw-frees-exception.cpp",
       .corrupts = true},
      {"default-member-temporary",
       "A temporary of a default member initialiser ends at the wrong time",
       {"bugs/default-member-init-ref-temp-late.cpp"},
       misplaceDefaultMemberTemporary,
       "llvm/llvm-project #85601",
       0,
       /*corrupts=*/true},
      {"default-member-closure-leaks",
       "A closure that a default member initialiser makes is never destroyed",
       {"bugs/default-member-init-lambda-capture.cpp"},
       leakDefaultMemberClosure,
       "llvm/llvm-project #196469"},
      {"range-temporary-in-template",
       "In a template, a temporary of a range initialiser ends before the loop",
       {"bugs/range-for-in-template.cpp"},
       endRangeTemporaries<Template>,
       "llvm/llvm-project #165182",
       23,
       /*corrupts=*/true},
      {.name = "range-temporary-in-capture",
       .title = "A temporary of a capture in a range initialiser ends before the loop",
       .cases = {"bugs/range-capture-temporary-ends-early.cpp"},
       .model = endRangeTemporaries<Lambda>,
       .corrupts = true},
      {.name = "old-awaiter",
       .title = "What was alive at an earlier await is destroyed again after unhandled_exception "
                "has thrown",
       .cases = {"coroutines/old-awaiter-destroyed-again.cpp"},
       .model = destroyAtOldSuspension,
       .tracker = "llvm/llvm-project #57339",
       .corrupts = true},
      {"binding-temporary",
       "A temporary of a structured binding ends before its calls of get",
       {"bugs/structured-binding-temp-order.cpp"},
       endBindingTemporariesEarly,
       "CWG2867",
       0,
       /*corrupts=*/true},
      {"initial-awaiter",
       "The initial awaiter is destroyed after unhandled_exception",
       {"coroutines/initial-awaiter-outlives-handler.cpp"},
       endInitialAwaiterLate},
      {.name = "final-awaiter",
       .title = "A final awaiter that was never built is destroyed",
       .cases = {"coroutines/final-awaiter-never-built.cpp"},
       .model = destroyUnbuiltFinalAwaiter,
       .tracker = "llvm/llvm-project #57339",
       .corrupts = true},
      {.name = "exception-in-freed-state",
       .title = "An exception is read from the state of a coroutine after that is freed",
       .cases = {"coroutines/exception-read-from-freed-state.cpp"},
       .model = readExceptionFromFreedState,
       .corrupts = true,
       .alwaysCrashes = true},
      {.name = "bad-array-length",
       .title = "An erroneous array length goes to the allocation function",
       .cases = {"combined/array-new-bad-length.cpp"},
       .model = allocateBadLength,
       .corrupts = true},
      {.name = "range-beside-consteval",
       .title = "A temporary of a range initialiser with consteval calls is destroyed twice",
       .cases = {"bugs/range-temporary-beside-consteval.cpp"},
       .model = repeatRangeTemporaries,
       .corrupts = true},
      {"range-beside-consteval-crashes",
       "A range initialiser with consteval calls crashes the optimiser",
       {"bugs/range-temporary-beside-consteval.cpp"}},
      {"range-default-argument",
       "The default argument of an array's element outlives it in a range initialiser",
       {"bugs/range-array-default-argument-leaks.cpp"}},
      {"filter-reads-indirect-parameter",
       "A filter that reads an indirect parameter crashes the compiler",
       {"windows/filter-reads-indirect-parameter.cpp"},
       nullptr,
       "llvm/llvm-project #180648",
       23},
      {"unwind-v2",
       "Unwind information v2 with a __finally crashes the compiler",
       {"windows/unwind-v2-with-finally.cpp"},
       nullptr,
       "llvm/llvm-project #196138",
       23},
      {"outliner",
       "The machine outliner breaks the prologue of a funclet",
       {"windows/outliner-with-funclets.cpp"},
       nullptr,
       "llvm/llvm-project #213862"},
      {"value-across-handlers",
       "A value is lost across two handlers",
       {"windows/value-across-except-blocks.cpp"}},
      {"alloca-and-handler",
       "An exception from a handler goes wrong in a frame with alloca",
       {"windows/alloca-then-rethrow.cpp"},
       nullptr,
       "llvm/llvm-project #60914"},
      {"wasm-handler-in-loop",
       "A coroutine with a handler in a loop gives WebAssembly that is not valid, or a crash",
       {"wasm/await-in-loop-with-handler.cpp", "wasm/handler-jumps-back-over-await.cpp"},
       nullptr,
       "llvm/llvm-project #217723"},
      {"variant-member-destructor",
       "The destructor of a variant member is not emitted",
       {"bugs/anonymous-union-member-ctor-throws.cpp"},
       nullptr,
       "llvm/llvm-project #93251",
       22},
      {"finally-before-try",
       "A __finally block runs for a call made before its __try",
       {"windows/call-just-before-try-is-inside-it.cpp"},
       nullptr,
       "",
       22},
      {"finally-runs-twice",
       "A __finally block runs twice",
       {"windows/collided-unwind.c"},
       nullptr,
       "",
       22},
      {"cleanup-beside-consteval",
       "A cleanup beside a consteval call runs at the wrong time",
       {"bugs/consteval-call-drops-cleanup.cpp"},
       nullptr,
       "llvm/llvm-project #60709",
       19},
      {"finished-array-is-destroyed",
       "A finished array from new is destroyed by a later throw",
       {"combined/open-array-new-and-closure.cpp"},
       nullptr,
       "",
       19},
      {"conditional-parameter",
       "A parameter is destroyed twice when a conditional call throws",
       {"bugs/trivial-abi-conditional-call-throws.cpp",
        "windows/conditional-call-destroys-argument-twice.cpp"},
       nullptr,
       "llvm/llvm-project #60112",
       19},
      {"destroyed-mid-initialiser",
       "Destroying a coroutine in the middle of an initialiser leaks what is finished",
       {"coroutines/destroy-mid-array-init.cpp", "coroutines/trivial-abi-argument.cpp"},
       nullptr,
       "llvm/llvm-project #63818, #88478",
       19},
  };
}

} // namespace unwindle::known
