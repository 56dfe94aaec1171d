#include "oracle/machine/code.h"

#include "oracle/core/walk.h"
#include "oracle/input_error.h"
#include "oracle/machine/fault.h"

#include <llvm/ADT/DenseMap.h>

#include <algorithm>
#include <llvm/ADT/STLExtras.h>

namespace unwindle::machine {

using namespace core;

namespace {

template <class Node> const Node* nodeAt(const Instruction& instruction) {
  return instruction.role == Role::Statement ? std::get_if<Node>(&instruction.statement->node)
                                             : nullptr;
}

bool readsFromFilter(const Guarded& node) {
  std::vector<Operand> assigned;
  forEachStatement(node.filter, [&](const Statement& statement) {
    if (const auto* compute = std::get_if<Compute>(&statement.node))
      assigned.emplace_back(compute->result);
  });
  bool reads = false;
  forEachStatement(node.handler, [&](const Statement& statement) {
    for (const Operand& operand : operandsOf(statement))
      reads |= llvm::is_contained(assigned, operand);
  });
  return reads;
}

/// Lays out one function.
class Layout {
public:
  Layout(Code& code, const Function& function) : code(code), function(function) {}

  Code::Body run() {
    Point start = here();
    mentions.resize(function.registers.size());
    if (function.stub)
      add(nullptr, Role::Stub);
    layBlock(function.body);
    add(nullptr, Role::EndFunction);
    for (Point point = start; point < here(); ++point)
      resolve(code.instructions[point]);
    return {start, registerRanges()};
  }

private:
  struct Context {
    uint32_t guard = none;
    uint32_t child = none;
    uint32_t nest = none; ///< `child`, unless a scope or cleanup lies in between.
    uint32_t scope = none;
    bool inStoringGroup = false;
  };
  struct ScopeInfo {
    Range range;
    uint32_t outer;
    uint32_t guard;
    bool ownsAny = false;
  };

  Point here() const { return code.instructions.size(); }

  Point add(const Statement* statement, Role role) {
    code.instructions.push_back(
        {.statement = statement, .role = role, .guard = context.guard, .child = context.child});
    return here() - 1;
  }

  void layBlock(const Block& block) {
    for (const Statement& statement : block) {
      Point point = add(&statement, Role::Statement);
      noteRegisters(statement);
      Context outer = context;
      std::visit(
          [&]<class Node>(const Node& node) {
            code.instructions[point].isStructure = isStructure<Node>;
            lay(node, point);
          },
          statement.node);
      context = outer;
    }
  }

  const Statement* statementAt(Point point) const { return code.instructions[point].statement; }

  void enterGuard(Point point, uint32_t outer) {
    code.guards.push_back({point, outer});
    context.guard = code.guards.size() - 1;
  }

  bool interleaves() const {
    for (uint32_t child = context.nest; child != none; child = code.children[child].outer)
      if (code.children[child].interleaved)
        return true;
    return false;
  }

  void layAction(Point point, bool accesses) {
    // A `cancel` hands an object over to the call after it, and nothing may come in between.
    bool afterCancel = point > 0 && nodeAt<Cancel>(code.instructions[point - 1]);
    code.instructions[point].yields = interleaves() && !afterCancel;
    code.instructions[point].mayRace = accesses && context.inStoringGroup;
  }

  void lay(const Load& /*node*/, Point point) { layAction(point, true); }
  void lay(const Store& /*node*/, Point point) { layAction(point, true); }
  void lay(const Call& /*node*/, Point point) { layAction(point, false); }
  void lay(const Perform& node, Point point) {
    if (node.primitive == Primitive::CopyBytes)
      layAction(point, false);
  }
  void lay(const Label& node, Point point) { labels[indexOf(node.id)] = point; }

  void lay(const Scope& node, Point point) {
    uint32_t id = indexOf(node.id);
    scopes[id] = {{point + 1, none}, context.scope, context.guard};
    context.scope = id;
    context.nest = none;
    context.inStoringGroup = false;
    layBlock(node.body);
    scopes[id].range.end = add(statementAt(point), Role::EndScope) + 1;
    code.instructions.back().isStructure = !scopes[id].ownsAny;
  }

  void lay(const Live& node, Point /*point*/) { scopes[indexOf(node.owner)].ownsAny = true; }

  // A cleanup runs as if it stood at the end of its owner: the handlers inside are gone by then.
  void lay(const Cleanup& node, Point point) {
    cleanups[indexOf(node.id)] = point;
    context.scope = indexOf(node.owner);
    scopes[context.scope].ownsAny = true;
    context.nest = none;
    context.inStoringGroup = false;
    enterGuard(point, scopes[context.scope].guard);
    layBlock(node.body);
    add(statementAt(point), Role::EndCleanup);
    code.instructions[point].target = here();
    for (Point inner = point + 1; inner < here(); ++inner)
      if (code.instructions[inner].cleanupBody.end == none)
        code.instructions[inner].cleanupBody = {point + 1, here()};
  }

  void lay(const If& node, Point point) {
    layBlock(node.then);
    Point skip = node.otherwise.empty() ? none : add(statementAt(point), Role::Jump);
    code.instructions[point].target = here();
    layBlock(node.otherwise);
    if (skip != none)
      code.instructions[skip].target = here();
  }

  void lay(const Loop& node, Point point) {
    layBlock(node.body);
    code.instructions[add(statementAt(point), Role::Jump)].target = point + 1;
  }

  void lay(const Wall& node, Point point) {
    enterGuard(point, context.guard);
    layBlock(node.body);
  }

  void lay(const Try& node, Point point) {
    uint32_t outer = context.guard;
    enterGuard(point, outer);
    layBlock(node.body);
    context.guard = outer;
    std::vector<Point> starts;
    std::vector<Point> earlyStarts;
    std::vector<Point> jumps;
    for (const Handler& handler : node.handlers) {
      jumps.push_back(add(statementAt(point), Role::Jump));
      mention(handler.caught);
      earlyStarts.push_back(handler.early.empty() ? none : laySearchBlock(handler.early, point));
      starts.push_back(here());
      layBlock(handler.body);
    }
    llvm::append_range(starts, earlyStarts);
    finishBranches(point, std::move(starts), jumps);
  }

  void lay(const Guarded& node, Point point) {
    uint32_t outer = context.guard;
    enterGuard(point, outer);
    layBlock(node.body);
    context.guard = outer;
    Point skip = add(statementAt(point), Role::Jump);
    mention(node.verdict);
    Point filter = laySearchBlock(node.filter, point);
    Point handler = here();
    layBlock(node.handler);
    finishBranches(point, {handler, filter}, {skip});
    if (handler != here())
      code.instructions[handler].startsInformedHandler = readsFromFilter(node);
  }

  // It runs on top of the frame that threw, so nothing around it in the text guards it.
  Point laySearchBlock(const Block& block, Point point) {

    Point start = here();
    Context outer = std::exchange(context, {.scope = context.scope});
    layBlock(block);
    add(statementAt(point), Role::EndSearch);
    context = outer;
    return start;
  }

  void lay(const Choose& node, Point point) {
    std::vector<Point> starts;
    std::vector<Point> jumps;
    for (const Block& option : node.options) {
      starts.push_back(here());
      layBlock(option);
      jumps.push_back(add(statementAt(point), Role::Jump));
    }
    finishBranches(point, std::move(starts), jumps);
  }

  void lay(const Unordered& node, Point point) {
    if (node.interleaved)
      for (const Block& child : node.children)
        forEachStatement(child, [&](const Statement& statement) {
          context.inStoringGroup |= std::holds_alternative<Store>(statement.node);
        });
    uint32_t outer = context.nest;
    std::vector<Point> starts;
    for (const Block& child : node.children) {
      starts.push_back(here());
      uint32_t index = code.children.size();
      code.children.push_back({point, {here(), none}, outer, node.interleaved});
      context.child = context.nest = index;
      layBlock(child);
      code.children[index].range.end = add(statementAt(point), Role::EndChild) + 1;
    }
    starts.push_back(here());
    finishBranches(point, std::move(starts), {});
  }

  void lay(const auto& /*plain*/, Point /*point*/) {}

  void finishBranches(Point point, std::vector<Point> starts, const std::vector<Point>& jumps) {
    for (Point jump : jumps)
      code.instructions[jump].target = here();
    code.instructions[point].target = code.branches.size();
    code.branches.push_back(std::move(starts));
  }

  void resolve(Instruction& instruction) {
    if (const auto* jump = nodeAt<Goto>(instruction))
      instruction.target = labels.at(indexOf(jump->label));
    else if (const auto* cancel = nodeAt<Cancel>(instruction))
      instruction.target = cleanups.at(indexOf(cancel->cleanup));
    else if (const auto* exit = nodeAt<Return>(instruction); exit && exit->spared)
      instruction.target = cleanups.at(indexOf(*exit->spared));
    else if (const auto* cleanup = nodeAt<Cleanup>(instruction))
      instruction.owner = scopes.at(indexOf(cleanup->owner)).range;
    else if (const auto* live = nodeAt<Live>(instruction))
      instruction.owner = scopes.at(indexOf(live->owner)).range;
  }

  void noteRegisters(const Statement& statement) {
    for (const Operand& operand : operandsOf(statement))
      if (operand.kind == Operand::Kind::Register)
        mention(Register{operand.id});
    std::visit(
        [&](const auto& node) {
          if constexpr (requires { node.result; })
            mention(node.result);
        },
        statement.node);
  }

  /// Widens the register's scope until it holds the current one, which is still open.
  void mention(std::optional<Register> mentioned) {
    if (!mentioned)
      return;
    std::optional<uint32_t>& scope = mentions[indexOf(*mentioned)];
    if (!scope)
      scope = context.scope;
    Point current = context.scope == none ? 0 : scopes[context.scope].range.begin;
    while (*scope != none &&
           (scopes[*scope].range.end != none || scopes[*scope].range.begin > current))
      scope = scopes[*scope].outer;
  }

  std::vector<Range> registerRanges() {
    std::vector<Range> ranges;
    ranges.reserve(mentions.size());
    for (std::optional<uint32_t> scope : mentions)
      ranges.push_back(scope && *scope != none ? scopes[*scope].range : Range{});
    std::fill_n(ranges.begin(), function.parameterCount, Range{});
    return ranges;
  }

  Code& code;
  const Function& function;
  Context context;
  llvm::DenseMap<uint32_t, ScopeInfo> scopes;
  llvm::DenseMap<uint32_t, Point> labels;
  llvm::DenseMap<uint32_t, Point> cleanups;
  std::vector<std::optional<uint32_t>> mentions;
};

} // namespace

Code::Code(const Program& program) : program(program) {
  for (const Function& function : program.functions)
    bodies.add(Layout(*this, function).run());
  try {
    globalAddresses = initialMemory.loadGlobals(program);
  } catch (const Fault& fault) {
    throw InputError("the case is past a limit: " + fault.reason);
  }
  for (const Callee& callee : program.callees)
    keyHashes.add(hashText(callee.key.c_str()));
  for (const Entry& entry : program.entries)
    surroundings.try_emplace(entry.function, surroundingsOf(program, entry));
  if (program.startup)
    surroundings.try_emplace(*program.startup);
  for (FunctionId id : program.functions.ids()) {
    bool jumps = false;
    forEachStatement(program.functions[id].body, [&](const Statement& statement) {
      jumps |= std::holds_alternative<Goto>(statement.node);
      if (const auto* live = std::get_if<Live>(&statement.node); live && jumps)
        bodies[id].skippableSlots.push_back(live->slot);
    });
  }
  replacesHeap = performs(program, Primitive::WasAllocatedAs);
  for (GlobalId id : program.globals.ids()) {
    if (program.globals[id].callee)
      decidedGlobals.push_back(id);
    if (program.globals[id].shape)
      observedGlobals.push_back(id);
  }
}

bool Code::areUnsequenced(Point first, Point second) const {
  for (uint32_t a = instructions[first].child; a != none; a = children[a].outer)
    for (uint32_t b = instructions[second].child; b != none; b = children[b].outer)
      if (children[a].group == children[b].group)
        return a != b && children[a].interleaved;
  return false;
}

} // namespace unwindle::machine
