// A core program's symbols and frames, as a side of a proof.

#include "lowering/proof/core/core_runner.h"
#include "oracle/core/validate.h"
#include "oracle/core/walk.h"

#include <llvm/Demangle/Demangle.h>

namespace unwindle::proof {

using core::FunctionId;
using core::GlobalId;
using machine::Point;
using machine::Range;
using machine::Role;
using machine::unsupported;

// A register is live from its first mention to its last read, and around any loop that starts in
// between. If that drops one too early, reading it stops the proof.
RegisterUses::RegisterUses(const machine::Code& code, FunctionId function)
    : ranges(code.program.functions[function].registers.size(), Range{none, 0}) {
  Point start = code.bodies[function].start;
  for (uint32_t index = 0; index < code.program.functions[function].parameterCount; ++index)
    ranges[index].begin = start;
  std::vector<Range> loops;
  std::vector<Point> openCleanups;
  for (Point point = start; code.instructions[point].role != Role::EndFunction; ++point) {
    const machine::Instruction& instruction = code.instructions[point];
    if (instruction.role == Role::EndCleanup)
      openCleanups.pop_back();
    bool jumps = instruction.role == Role::Jump;
    if (instruction.role == Role::Statement) {
      auto mention = [&](std::optional<core::Register> id) {
        if (id)
          ranges[indexOf(*id)].begin = std::min(ranges[indexOf(*id)].begin, point);
      };
      for (const core::Operand& operand : core::operandsOf(*instruction.statement)) {
        if (operand.kind != core::Operand::Kind::Register)
          continue;
        mention(core::Register{operand.id});
        ranges[operand.id].end = point + 1;
        for (Point site : openCleanups)
          if (ranges[operand.id].begin <= site)
            readByCleanup[site].push_back(operand.id);
      }
      std::visit(
          [&]<class Node>(const Node& node) {
            if constexpr (requires { node.result; })
              mention(node.result);
            if constexpr (std::is_same_v<Node, core::Cleanup>)
              openCleanups.push_back(point);
            jumps = std::is_same_v<Node, core::Goto>;
          },
          instruction.statement->node);
    }
    if (jumps && instruction.target <= point)
      loops.push_back({instruction.target, point + 1});
  }
  // A handler's register is first mentioned where it is read.
  for (Point point = start; code.instructions[point].role != Role::EndFunction; ++point)
    if (const machine::Instruction& instruction = code.instructions[point];
        instruction.role == Role::Statement)
      if (const auto* attempt = std::get_if<core::Try>(&instruction.statement->node))
        for (auto [handler, first] :
             llvm::zip(attempt->handlers, code.branches[instruction.target]))
          ranges[indexOf(handler.caught)].begin =
              std::min(ranges[indexOf(handler.caught)].begin, first);
  for (const Range& loop : loops)
    for (Range& range : ranges)
      if (range.begin <= loop.begin && loop.begin < range.end)
        range.end = std::max(range.end, loop.end);
}

CoreProgram::CoreProgram(const machine::Code& code, const Interface& interface) : code(code) {
  auto name = [&](const std::string& symbol, Space space, uint32_t id, uint32_t firstOwn) {
    Block shared = interface.blockOf(symbol);
    Block block = spaceOf(shared) == space ? shared : blockIn(space, firstOwn + id);
    ids[block] = id;
    return block;
  };
  for (FunctionId id : code.program.functions.ids()) {
    const core::Function& function = code.program.functions[id];
    // A stub is shared only if both sides declare it alike.
    const core::Stub* stub = interface.stubAt(interface.blockOf(function.symbol));
    bool isAlike = !stub ? !function.stub
                         : function.stub && core::typeOf(stub->signature) == core::typeOf(function);
    functionBlocks.add(name(isAlike ? function.symbol : "", Space::Function, indexOf(id),
                            interface.program.functions.size()));
  }
  for (GlobalId id : code.program.globals.ids())
    globalBlocks.add(name(code.program.globals[id].symbol, Space::Global, indexOf(id),
                          interface.program.globals.size()));
}

std::unique_ptr<Runner> CoreProgram::runner(PathContext& pathContext, Side which,
                                            const core::Entry& entry, Options& options) {
  return std::make_unique<CoreRunner>(pathContext, which, entry, *this, options);
}

const RegisterUses& CoreProgram::usesIn(FunctionId function) {
  return uses.try_emplace(function, code, function).first->second;
}

Block CoreRunner::blockOf(const core::Operand& symbol) {
  return symbol.kind == core::Operand::Kind::Function ? own.functionBlocks[FunctionId{symbol.id}]
                                                      : own.globalBlocks[GlobalId{symbol.id}];
}

const core::Global& CoreRunner::globalAt(Block block) const {
  auto found = own.ids.find(block);
  return found == own.ids.end() ? *interface.globalAt(block)
                                : program.globals[GlobalId{found->second}];
}

core::TypeId CoreRunner::sharedType(core::TypeId type) const {
  if (&program == &interface.program)
    return type;
  std::optional<core::TypeId> shared =
      interface.typeWithInfo(program.globals[program.types[type].typeInfo].symbol);
  if (!shared)
    unsupported("the type '" + program.types[type].name + "', which only one side has,");
  return *shared;
}

core::TypeId CoreRunner::typeWithInfo(Value info) {
  Block block = placeOf(info).block;
  std::optional<core::TypeId> type = spaceOf(block) == Space::Global
                                         ? interface.typeWithInfo(globalAt(block).symbol)
                                         : std::nullopt;
  if (!type)
    unsupported("type information of a type that is not in the program");
  return *type;
}

void CoreRunner::enterBody(Block function, Values arguments, Caller caller) {
  auto found = own.ids.find(function);
  if (found == own.ids.end())
    unsupported("a call of a function that only the other side defines");
  FunctionId id{found->second};
  const core::Function& callee = program.functions[id];
  if (callee.stub)
    unsupported("a call of " + llvm::demangle(callee.symbol) +
                ", which the two sides do not declare alike,");
  if (callee.slots.size() > slotLimit)
    unsupported("a function with so many variables");
  bool fits = callee.parameterCount == arguments.size();
  for (auto [argument, type] : llvm::zip(arguments, callee.registers))
    fits &= terms.widthOf(argument.bits) == widthOf(type);
  if (!fits)
    machine::undefined("a call through a pointer of another function type");
  pushFrame(indexOf(id), code.bodies[id].start, caller);
  for (auto [index, argument] : llvm::enumerate(arguments))
    assign(core::Register{static_cast<uint32_t>(index)}, argument);
}

void CoreRunner::enterEntry(Values arguments) {
  Block function = blockIn(Space::Function, indexOf(entry.function));
  auto found = own.ids.find(function);
  if (found == own.ids.end() ||
      core::typeOf(program.functions[FunctionId{found->second}]) != core::typeOf(entry.signature))
    unsupported("an entry that the other side lacks, or has with another type,");
  enterBody(function, arguments, Caller::Entry);
}

std::optional<Block> CoreRunner::startup(uint32_t index) {
  if (index != 0 || !program.startup)
    return std::nullopt;
  return own.functionBlocks[*program.startup];
}

void CoreRunner::forgetDeadRegisters() {
  if (!side->searches.empty())
    return;
  for (auto [level, each] : llvm::enumerate(side->frames)) {
    if (each.role != Frame::Role::Body)
      continue;
    const RegisterUses& uses = own.usesIn(FunctionId{each.function});
    // Where control is, or may go on without passing the points in between.
    llvm::SmallVector<Range, 4> places{{each.point, each.point + 1}};
    if (level + 1 < side->frames.size() && at(each.point).role == Role::Statement)
      places[0] = {each.point + 1, each.point + 1};
    for (const Exit& exit : side->exits)
      if (exit.target != none && (exit.unwinds() ? exit.frame : exit.depth) == level)
        places.push_back({exit.target, exit.target + 1});
    for (const Strand& strand : side->strands)
      if (strand.depth == level)
        places.push_back(code.groupOf(strand.child));
    auto isRead = [&](uint32_t id) {
      Range range = uses.ranges[id];
      return llvm::any_of(
                 places,
                 [&](Range place) { return range.begin < place.end && place.begin < range.end; }) ||
             llvm::any_of(side->registrations, [&](Site site) {
               auto found = uses.readByCleanup.find(site.point);
               return site.depth == level && found != uses.readByCleanup.end() &&
                      llvm::is_contained(found->second, id);
             });
    };
    std::erase_if(side->cells.all, [&](const Cell& cell) {
      return cell.key.kind() == Kind::Register && cell.key.owner() == level &&
             !isRead(cell.key.index());
    });
  }
}

// An exit that is under way counts as being just before its target, and gets further as it runs
// older cleanups.
void CoreRunner::describeProgress(llvm::SmallVectorImpl<uint32_t>& progress) {
  for (auto [level, each] : llvm::enumerate(side->frames)) {
    for (const Exit& exit : side->exits)
      if (exit.depth == level) {
        bool landsHere = exit.target != none && (!exit.unwinds() || exit.frame == level);
        uint32_t goal = landsHere && exit.target > exit.running ? (2 * exit.target) - 1 : none;
        llvm::append_values(progress, goal, ~exit.running);
      }
    progress.push_back(2 * each.point);
  }
}

uint64_t CoreRunner::slotSize(Block block) {
  return std::max(functionOf(side->frames[depthOf(block)]).slots[core::SlotId{slotOf(block)}].size,
                  1U);
}

Runner::GlobalInfo CoreRunner::describeGlobal(Block block) {
  return {globalAt(block).size, globalAt(block).readOnly};
}

void CoreRunner::writeImage(Block global, Cells& cells) {
  if (own.ids.contains(global))
    writeImageOf(globalAt(global), global, cells,
                 [&](const core::Operand& symbol) { return blockOf(symbol); });
  else
    writeImageOf(globalAt(global), global, cells, Interface::blockOfSymbol);
}

std::vector<Block> CoreRunner::mutableGlobals() {
  std::vector<Block> blocks;
  for (GlobalId id : program.globals.ids())
    if (!program.globals[id].readOnly)
      blocks.push_back(own.globalBlocks[id]);
  for (GlobalId id : interface.code.observedGlobals)
    if (Block block = blockIn(Space::Global, indexOf(id)); !own.ids.contains(block))
      blocks.push_back(block);
  return blocks;
}

} // namespace unwindle::proof
