#include "lowering/proof/environment.h"
#include <fmt/format.h>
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

/// The earlier argument that this one repeats, if the environment makes it do so.
std::optional<uint32_t> pickAlias(PathContext& pathContext, const core::Entry& entry,
                                  uint32_t index) {
  auto mayAlias = [&](uint32_t each) {
    const core::Parameter& param = entry.signature.parameters[each];
    return param.mayRepeatArgument && !param.isUnaliased &&
           (param.kind == core::ParameterKind::Pointer ||
            param.kind == core::ParameterKind::Reference);
  };
  if (!pathContext.interface.isBetweenModules() || !mayAlias(index))
    return std::nullopt;
  auto earlier = llvm::filter_to_vector(llvm::seq(index), mayAlias);
  uint32_t option =
      earlier.empty() ? 0 : pathContext.chooseLatitude(Side::Right, earlier.size() + 1, 0);
  return option == 0 ? std::nullopt : std::optional(earlier[option - 1]);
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

std::vector<std::pair<Block, Place>> sharedBlocks(PathContext& pathContext) {
  std::vector<std::pair<Block, Place>> blocks;
  for (core::GlobalId id : pathContext.interface.code.observedGlobals) {
    Block block = blockIn(Space::Global, indexOf(id));
    blocks.emplace_back(block, Place{block});
  }
  std::span<const Cell> bindings =
      pathContext.state->pairs.between({Kind::Binding, 0}, {Kind::Occupant, 0});
  for (const Cell& cell : std::vector(bindings.begin(), bindings.end()))
    if (Block block{cell.key.owner()};
        (pathContext.interface.isBetweenModules() || spaceOf(block) == Space::Environment) &&
        !pathContext.decide(cell.value.poison))
      blocks.emplace_back(block, Place::of(pathContext.terms[cell.value.bits].value));
  return blocks;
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
  if (entry.signature.result.kind == core::ParameterKind::Object) {
    Block block = pathContext.state->unusedEnvironmentBlock();
    for (Runner* runner : runners)
      runner->reserveResult(block);
    pairIfMade(pathContext, block);
  }
  for (auto [index, callee] : llvm::enumerate(entry.arguments)) {
    if (std::optional<uint32_t> earlier = pickAlias(pathContext, entry, index)) {
      for (Runner* runner : runners)
        runner->repeatArgument(index, *earlier);
      pathContext.circumstance =
          fmt::format(", where arguments {} and {} are one pointer", *earlier + 1, index + 1);
      continue;
    }
    PathContext::Decision decision(pathContext, callee);
    for (Runner* runner : runners)
      runner->decideArgument(index, decision);
    pairIfMade(pathContext, decision.block);
  }
}

void answerCall(PathContext& pathContext, llvm::ArrayRef<Runner*> runners, bool isResumed) {
  const core::Stub* stub = runners[0]->pendingStub();
  if (!stub)
    return;
  PathContext::Decision decision(pathContext, stub->callee, isResumed);
  std::optional<TypeSet> thrown = decision.thrown(*stub);
  for (Runner* runner : runners)
    runner->respond(decision, thrown);
  if (pathContext.interface.isBetweenModules() && runners.size() == 2)
    overwriteSharedMemory(pathContext, *runners[0], *runners[1], decision);
  pairIfMade(pathContext, decision.block);
}

} // namespace unwindle::proof
