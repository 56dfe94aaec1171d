#include "lowering/proof/environment.h"

#include <bit>
#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/SmallVectorExtras.h>

namespace unwindle::proof {

namespace {

/// What the environment makes is one object, so the two sides' copies are paired from the start.
void pairIfMade(PathContext& pathContext, Block block) {
  if (pathContext.state->left.cells.find({Kind::Size, block}))
    pathContext.state->pairs.set({Kind::Binding, block},
                                 {pathContext.terms.address(Place{block}.address())});
}

/// The earlier arguments that this one may repeat.
llvm::SmallVector<uint32_t> aliasesOf(PathContext& pathContext, const core::Entry& entry,
                                      uint32_t index) {
  const Interface& interface = pathContext.interface;
  const std::vector<core::Parameter>& params = entry.signature.parameters;
  auto mayAlias = [&](uint32_t each) {
    return params[each].mayRepeatArgument && !params[each].isUnaliased &&
           isWatched(params[each].kind);
  };
  if (!mayAlias(index) || (interface.isOfIr() && !interface.isBetweenModules()))
    return {};
  return llvm::filter_to_vector(llvm::seq(index), [&](uint32_t each) {
    return mayAlias(each) && (interface.isOfIr() || params[index].mayRepeat(params[each]));
  });
}

void supplyArguments(PathContext& pathContext, const core::Entry& entry,
                     llvm::ArrayRef<Runner*> runners) {
  if (entry.signature.result.kind == core::ParameterKind::Object) {
    Block block = pathContext.state->unusedEnvironmentBlock();
    for (Runner* runner : runners)
      runner->reserveResult(block);
    // [class.temporary] lets a movable one be built elsewhere.
    if (!pathContext.interface.hasMovableResult(entry))
      pairIfMade(pathContext, block);
  }
  for (auto [index, callee] : llvm::enumerate(entry.arguments)) {
    PathContext::Decision decision(pathContext, callee);
    std::optional<uint32_t> earlier = decision.repeated(aliasesOf(pathContext, entry, index));
    for (Runner* runner : runners)
      earlier ? runner->repeatArgument(index, *earlier) : runner->decideArgument(index, decision);
    pairIfMade(pathContext, decision.block);
  }
}

void overwriteWatchedCells(PathContext& pathContext, Runner& left, Runner& right) {
  Terms& terms = pathContext.terms;
  bool hidesAutomatic = left.isEndingTemporary();
  for (const Watch& each : watchesOf(pathContext)) {
    unsigned size = core::sizeOf(each.type);
    if (!each.isWritable || (hidesAutomatic && spaceOf(each.left.block) == Space::Stack) ||
        (spaceOf(each.left.block) == Space::Global && left.writableSizeOf(each.left.block) == 0) ||
        pathContext.decide(left.contentsAt(each.left, size).poison))
      continue;
    Term any = pathContext.anyValue(widthOf(each.type),
                                    Key(Kind::Watched, each.left.block, each.left.offset).bits);
    if (each.type != core::Type::Bool && !core::isFloating(each.type))
      any = terms.both(any, terms.constant(8 * size, each.mask));
    left.overwrite(each.left, {terms.resize(any, 8 * size)});
    right.overwrite(each.right, {terms.resize(any, 8 * size)});
  }
}

/// A function of another file may write to whatever it can reach.
void overwriteSharedMemory(PathContext& pathContext, Runner& left, Runner& right,
                           PathContext::Decision& decision) {
  constexpr uint64_t sizeLimit = 4096;
  for (auto [block, twin] : sharedBlocks(pathContext)) {
    uint64_t size = left.writableSizeOf(block);
    if (size > sizeLimit)
      machine::unsupported("showing the environment an object of more than 4096 bytes");
    for (int64_t offset = 0; std::cmp_less(offset, size);) {
      core::Type type = offset + 4 <= static_cast<int64_t>(size) ? core::Type::I32 : core::Type::U8;
      Value value{
          decision.number(static_cast<uint32_t>(core::mix(indexOf(block), offset)) | 1U << 31, type,
                          core::allValues)};
      left.overwrite({block, offset}, value);
      right.overwrite(twin + offset, value);
      offset += core::sizeOf(type);
    }
  }
}

} // namespace

std::vector<std::pair<Block, Place>> sharedBlocks(PathContext& pathContext,
                                                  llvm::function_ref<bool(Block)> isAlso) {
  std::vector<std::pair<Block, Place>> blocks;
  for (core::GlobalId id : pathContext.interface.code.observedGlobals) {
    Block block = blockIn(Space::Global, indexOf(id));
    blocks.emplace_back(block, Place{block});
  }
  std::span<const Cell> bindings =
      pathContext.state->pairs.between({Kind::Binding, 0}, {Kind::Occupant, 0});
  for (const Cell& cell : std::vector(bindings.begin(), bindings.end()))
    if (Block block{cell.key.owner()};
        (pathContext.interface.isBetweenModules() || spaceOf(block) == Space::Environment ||
         (isAlso && isAlso(block))) &&
        !pathContext.decide(cell.value.poison))
      blocks.emplace_back(block, Place::of(pathContext.terms[cell.value.bits].value));
  return blocks;
}

std::vector<Watch> watchesOf(PathContext& pathContext) {
  const Cells& pairs = pathContext.state->pairs;
  std::vector<Watch> watches;
  // One that only some of the joined states have is taken for watched in all.
  for (const Cell& cell : pairs.all) {
    if (cell.key.kind() != Kind::Watched)
      continue;
    Place left{Block{cell.key.owner()}};
    Place right = left;
    if (!pathContext.interface.isNamed(left.block)) {
      const Value* bound = pairs.find({Kind::Binding, left.block});
      if (!bound || pathContext.decide(bound->poison))
        continue;
      right = Place::of(pathContext.terms[bound->bits].value);
    }
    auto watched = std::bit_cast<WatchedCell>(cell.key.index());
    watches.push_back({left + watched.offset, right + watched.offset,
                       static_cast<core::Type>(watched.type), watched.isWritable != 0,
                       pathContext.terms.valueOf(cell.value.bits).value_or(core::allValues)});
  }
  return watches;
}

void startEntry(PathContext& pathContext, const core::Entry& entry,
                llvm::ArrayRef<Runner*> runners) {
  for (Runner* runner : runners)
    runner->begin();
  for (core::GlobalId global : pathContext.interface.code.decidedGlobals) {
    PathContext::Decision decision(pathContext,
                                   *pathContext.interface.program.globals[global].callee);
    for (Runner* runner : runners)
      runner->decideGlobal(global, decision);
  }
  supplyArguments(pathContext, entry, runners);
}

void answer(PathContext& pathContext, const core::Entry& entry, llvm::ArrayRef<Runner*> runners,
            Halt::Kind halt) {
  if (halt == Halt::Kind::Idle) {
    // A guard may still be held after a structured exception has passed over cleanups.
    bool isAgain =
        pathContext.state->left.skippedCleanups == 0 &&
        PathContext::Decision(pathContext, *pathContext.interface.program.repeater).isAffirmed();
    for (Runner* runner : runners)
      runner->leaveIdle(isAgain);
    if (isAgain)
      supplyArguments(pathContext, entry, runners);
    return;
  }
  bool isResumed = halt == Halt::Kind::Resumption;
  const core::Stub* stub = runners[0]->pendingStub();
  if (!stub)
    return;
  PathContext::Decision decision(pathContext, stub->callee, isResumed);
  std::optional<TypeSet> thrown = decision.thrown(*stub);
  if (pathContext.overwritesWatches && !isResumed && !stub->isOfHeap() &&
      pathContext.state->left.isInEntry())
    overwriteWatchedCells(pathContext, *runners[0], *runners[1]);
  for (Runner* runner : runners)
    runner->respond(decision, thrown);
  if (pathContext.interface.isBetweenModules() && runners.size() == 2)
    overwriteSharedMemory(pathContext, *runners[0], *runners[1], decision);
  pairIfMade(pathContext, decision.block);
}

} // namespace unwindle::proof
