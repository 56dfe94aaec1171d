// GCC's bugs with the lifetimes of temporaries. It registers the cleanups of extended temporaries
// only once their variable is complete. Until then it guards them in other ways, which overlap or
// leave gaps.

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

/// What follows the cleanup in the outermost list around it.
llvm::ArrayRef<Site> restOfList(const Editor& editor, Site cleanup) {
  return editor.restOf(editor.ownerOf(cleanup), cleanup).take_while([](Site site) {
    return site->provenance.olderLists != 0;
  });
}

llvm::ArrayRef<Site> restOfBinding(const Editor& editor, Site cleanup) {
  Site owner = editor.ownerOf(cleanup);
  bool hasParts = false;
  return editor.restOf(owner, cleanup).take_while([&](Site site) {
    bool hadParts = std::exchange(hasParts, isIn(site, BindingPart));
    return isIn(site, Binding) && (hasParts || !hadParts);
  });
}

/// If the call throws, the cleanup runs at once, and again after the rest of its declaration.
void runFirstAndLast(Editor& editor, Site cleanup, Site call) {
  Site owner = editor.ownerOf(cleanup);
  Site start = editor.initializerOf(cleanup) ? editor.initializerOf(cleanup) : cleanup;
  Register hasRun = editor.newFlag();
  editor.before(start, Editor::set(hasRun, false));
  editor.before(start,
                editor.newCleanup(RunsOn::Unwinding, owner,
                                  {Editor::when(hasRun, editor.copyOf(cleanupAt(cleanup).body))}));
  Block first = editor.runNow(cleanup);
  first.insert(first.begin(), Editor::when(editor.isPending(cleanup), {Editor::set(hasRun, true)}));
  Statement guard = editor.newCleanup(RunsOn::Unwinding, owner, {editor.wrongly(first)});
  editor.before(call, guard);
  editor.after(call, {Cancel{cleanupAt(&guard).id}});
}

/// The branch that copies or moves the shared operand of ?:, given the choice not to do so.
const Block* copyOfShared(const Editor& editor, Site choice) {
  Operand isElided = as<Compute>(&as<Choose>(choice)->options[0][0])->result;
  for (Site site : editor.restOf(editor.parentOf(choice), choice))
    if (const If* test = as<If>(site); test && test->condition == isElided &&
                                       test->otherwise.size() == 1 && as<If>(&test->otherwise[0]))
      return &as<If>(&test->otherwise[0])->then;
  return nullptr;
}

/// Another object may then get its address.
Statement endOfLifetime(const Editor& editor, SlotId slot) {
  return {Perform{{}, Primitive::EndLifetime, {slot, constant(editor.function.slots[slot].size)}}};
}

/// The steps end the cleanup's object early.
Block yieldingAddress(const Editor& editor, Site cleanup, Block steps) {
  for (Site site : editor.inside(cleanup))
    if (const Call* call = as<Call>(site);
        call && !call->arguments.empty() && call->arguments[0].kind == Operand::Kind::Slot)
      steps.push_back(endOfLifetime(editor, SlotId{call->arguments[0].id}));
  return steps;
}

/// Whether no call in the initialiser can be building an element of the variable just before it.
bool hasOnlyTrivialElements(const Editor& editor, Site initializer) {
  const Site* position = llvm::find(editor.all(), initializer);
  const Live* variable = position == editor.all().begin() ? nullptr : as<Live>(position[-1]);
  return variable && llvm::none_of(editor.inside(initializer), [&](Site site) {
           const Call* call = as<Call>(site);
           if (!call || call->arguments.empty() || editor.isInCleanup(site))
             return false;
           Operand first = call->arguments[0];
           return first.kind == Operand::Kind::Register ||
                  (first.kind == Operand::Kind::Slot && SlotId{first.id} == variable->slot);
         });
}

/// The first guard is around each destructor of a temporary. The second is a temporary itself.
void guardTwice(Editor& editor, Site initializer, llvm::ArrayRef<Site> extended) {
  Block steps;
  for (Site variable : outlasting(editor, initializer, Rule::ScopeExit))
    if (!isIn(variable, ArrayObject))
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

void leakArrayVariable(Editor& editor) {
  for (Site cleanup : editor.cleanups(Rule::ScopeExit))
    if (Site initializer = editor.initializerOf(cleanup);
        initializer && isIn(cleanup, ArrayObject) &&
        (hasOnlyTrivialElements(editor, initializer) ||
         !outlasting(editor, initializer, extendedRules).empty()))
      loseWhileTemporariesEnd(editor, cleanup);
}

void repeatBoundTemporary(Editor& editor) {
  for (Site cleanup : editor.cleanups(Rule::ExtendedTemporary))
    if (isIn(cleanup, Binding) && !isIn(cleanup, BindingPart))
      for (Site site : restOfBinding(editor, cleanup))
        if (isIn(site, BindingPart) && !editor.isInCleanup(site) && editor.mayThrow(site))
          runFirstAndLast(editor, cleanup, site);
}

void endBindingTemporaryEarly(Editor& editor) {
  llvm::MapVector<Site, Block> byFirstPart;
  std::vector<Site> temporaries = editor.cleanups(Rule::BindingTemporary);
  for (Site cleanup : llvm::reverse(temporaries)) {
    llvm::ArrayRef<Site> rest = restOfBinding(editor, cleanup).drop_until([](Site site) {
      return isIn(site, BindingPart);
    });
    if (!rest.empty() && !isIn(cleanup, BindingPart))
      llvm::append_range(byFirstPart[rest[0]],
                         yieldingAddress(editor, cleanup, editor.runNow(cleanup)));
  }
  for (const auto& [part, ending] : byFirstPart)
    editor.before(part, editor.wrongly(ending));
}

void leakExtendedInList(Editor& editor) {
  for (Site cleanup : editor.cleanups(extendedRules)) {
    Site initializer = editor.initializerOf(cleanup);
    llvm::ArrayRef<Site> rest =
        initializer ? editor.restOf(initializer, cleanup) : restOfList(editor, cleanup);
    if (cleanup->provenance.lists == 0 || rest.empty())
      continue;
    Register isInList = editor.newFlag();
    editor.before(cleanup, Editor::set(isInList, false));
    editor.lose(cleanup, RunsOn::Unwinding, isInList);
    for (Site site : rest)
      if (editor.mayThrow(site) && !editor.isInCleanup(site)) {
        editor.before(site, Editor::set(isInList, true));
        editor.after(site, Editor::set(isInList, false));
      }
  }
}

void endConditionBeforeIncrement(Editor& editor) {
  for (Site loop : editor.all()) {
    if (!as<core::Loop>(loop) || editor.inside(loop).empty() || !as<Scope>(editor.inside(loop)[0]))
      continue;
    Site round = editor.inside(loop)[0];
    Block ending;
    std::vector<Site> cleanups = editor.cleanupsOwnedBy(round);
    for (Site cleanup : llvm::reverse(cleanups))
      if (isIn(cleanup, Condition))
        llvm::append_range(ending, editor.runNow(cleanup));
    for (Site site : editor.inside(round))
      if (const Live* live = as<Live>(site);
          live && live->owner == as<Scope>(round)->id && isIn(site, Condition))
        ending.push_back(endOfLifetime(editor, live->slot));
    // The increment follows the label of `continue`.
    for (const Statement& each : llvm::drop_end(as<Scope>(round)->body))
      if (as<Label>(&each) && each.location == loop->location && !ending.empty())
        editor.after(&each, editor.wrongly(ending));
  }
}

void endCastTemporaryEarly(Editor& editor) {
  for (Site cleanup : editor.cleanups(extendedRules)) {
    if (!isIn(cleanup, MemberOfCast))
      continue;
    if (Site initializer = editor.initializerOf(cleanup))
      editor.after(cleanup, editor.wrongly(yieldingAddress(editor, cleanup,
                                                           editor.moved(cleanup, initializer))));
    else if (llvm::none_of(restOfList(editor, cleanup), as<Call>))
      editor.after(cleanup,
                   editor.wrongly(yieldingAddress(editor, cleanup, editor.runNow(cleanup))));
  }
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

void copySharedOperandAsBytes(Editor& editor) {
  for (Site choice : editor.all()) {
    if (!as<Choose>(choice) || as<Choose>(choice)->latitude != Latitude::PrvalueElision ||
        !isIn(choice, Elvis) || !editor.parentOf(choice))
      continue;
    const Live* shared = as<Live>(editor.restOf(editor.parentOf(choice), choice)[0]);
    const Block* copy = copyOfShared(editor, choice);
    const Call* call = shared && copy && !copy->empty() ? as<Call>(&copy->back()) : nullptr;
    if (!call || call->arguments.empty())
      continue;
    Perform bytes{
        {},
        Primitive::CopyBytes,
        {call->arguments[0], shared->slot, constant(editor.function.slots[shared->slot].size)}};
    editor.after(&copy->back(), Editor::when(editor.skip(&copy->back()), {{bytes}}));
  }
}

} // namespace unwindle::known::gcc
