// The passes over a function, and its plain control flow.

#include "oracle/core/walk.h"
#include "lowering/reference/function_writer.h"

namespace unwindle::reference {

using machine::Role;

namespace {

// Each cleanup inside a cleanup's body is written twice, so nesting could go on for ever.
constexpr size_t copyLimit = 20'000;

std::string labelAt(const std::string& suffix, Point point) {
  return fmt::format("point.{}{}", point, suffix);
}

} // namespace

FunctionWriter::FunctionWriter(ModuleWriter& module, core::FunctionId id, llvm::Function& main)
    : module(module), programFacts(module.programFacts), id(id),
      function(module.program.functions[id]), main(main), whole(programFacts.rangeOf(id)) {
  findHandlers();
  noteMentions();
}

const std::vector<Point>& FunctionWriter::branchesOf(Point point) const {
  return programFacts.code.branches[at(point).target];
}

void FunctionWriter::refuse(std::string what, Point point) const {
  const core::Statement* statement = at(point).statement;
  throw Refusal{std::move(what), statement ? statement->location : core::Location{}};
}

// A jump to the end of the `try` stands before each handler.
void FunctionWriter::findHandlers() {
  innermostHandlers.assign(whole.end - whole.begin, none);
  for (Point point = whole.begin; point < whole.end; ++point) {
    if (!programFacts.nodeAt<core::Try>(point))
      continue;
    std::vector<Point> starts = handlerStarts(point);
    for (auto [index, start] : llvm::enumerate(starts)) {
      Point end = index + 1 < starts.size() ? starts[index + 1] : at(start - 1).target;
      std::fill(innermostHandlers.begin() + (start - whole.begin),
                innermostHandlers.begin() + (end - whole.begin), handlers.size());
      handlers.push_back({point, {start, end}, {start, branchesOf(point)[index]}});
    }
  }
}

void FunctionWriter::noteMentions() {
  mentions.assign(function.registers.size(), {none, 0});
  for (Point point = whole.begin; point < whole.end; ++point) {
    if (at(point).role != Role::Statement)
      continue;
    auto mention = [&](std::optional<core::Register> which) {
      if (which) {
        Range& range = mentions[core::indexOf(*which)];
        range = {std::min(range.begin, point), point + 1};
      }
    };
    for (const core::Operand& operand : core::operandsOf(*at(point).statement))
      if (operand.kind == core::Operand::Kind::Register)
        mention(core::Register{operand.id});
    std::visit(
        [&](const auto& node) {
          if constexpr (requires { node.result; })
            mention(node.result);
        },
        at(point).statement->node);
  }
  std::fill_n(mentions.begin(), function.parameterCount, whole);
}

uint32_t FunctionWriter::handlerAt(const Copy& copy, Point point) const {
  uint32_t handler = point == none ? none : innermostHandlers[point - whole.begin];
  return handler != none && handlers[handler].attempt >= copy.range.begin ? handler : none;
}

void FunctionWriter::write() try {
  if (const auto* stop = programFacts.nodeAt<core::Stop>(whole.begin);
      stop && stop->kind == core::Stop::Kind::Unsupported)
    refuse(stop->reason, whole.begin);
  choosePersonality();
  do {
    hasLearnt = false;
    erase();
    writePass();
  } while (hasLearnt);
} catch (const Refusal&) {
  erase();
  throw;
}

void FunctionWriter::erase() {
  std::vector<llvm::Function*> written;
  written.reserve(routines.size());
  for (const Routine& routine : routines)
    written.push_back(&routine.out.function);
  copies.clear();
  routines.clear();
  escaped.clear();
  for (llvm::Function* each : written)
    each->deleteBody();
  for (llvm::Function* each : written)
    if (each != &main)
      each->eraseFromParent();
}

void FunctionWriter::writePass() {
  Routine& routine = routines.emplace_back(Routine::Kind::Main, main, whole);
  Emitter& out = routine.out;
  for (llvm::Argument& argument : main.args())
    assign(routine, core::Register{argument.getArgNo()}, &argument);
  Copy& body = copies.emplace_back(Copy::Kind::Whole, routine, whole, "", "", "none");
  walk(body, {}, "return");
  out.begin("return");
  out.giveBack(function.result ? load(body, "result", *function.result) : nullptr);
  finishRoutine(routine);
  if (!escaped.empty())
    out.inEntry("escape",
                [&] { return out.CreateIntrinsic(llvm::Intrinsic::localescape, escaped); });
}

void FunctionWriter::finishRoutine(Routine& routine) {
  writePads(routine);
  if (!routine.pads.empty())
    routine.out.function.setPersonalityFn(
        module.runtime(isStructured ? "__C_specific_handler" : "personality"));
}

void FunctionWriter::learn(const std::string& facts, Point point, const Registered& registered) {
  auto [known, isNew] = joins.try_emplace({facts, point}, registered);
  hasLearnt |= isNew || known->second.join(registered);
}

std::string FunctionWriter::reach(Copy& copy, uint32_t fromHandler, Point target,
                                  const Registered& registered) {
  learn(copy.facts, target, registered);
  return edge(copy, fromHandler, handlerAt(copy, target), labelAt(copy.suffix, target));
}

void FunctionWriter::jump(Cursor& cursor, Point target) {
  cursor.out().jump(
      reach(cursor.copy, handlerAt(cursor.copy, cursor.point), target, *cursor.registered));
  cursor.registered.reset();
}

void FunctionWriter::walk(Copy& copy, Registered registered, const std::string& done) {
  if (copies.size() > copyLimit)
    refuse("a function that needs more than 20,000 copies of its cleanups", copy.range.begin);
  Cursor cursor{copy, copy.range.begin, std::move(registered)};
  for (Point point = copy.range.begin; point < copy.range.end; ++point) {
    bool isJoin = joins.contains({copy.facts, point});
    if (cursor.registered && (isJoin || handlerAt(copy, cursor.point) != handlerAt(copy, point)))
      jump(cursor, point);
    if (auto known = joins.find({copy.facts, point}); known != joins.end()) {
      cursor.out().begin(labelAt(copy.suffix, point));
      cursor.registered = known->second;
    }
    cursor.point = point;
    if (cursor.registered)
      step(cursor, done);
    if (programFacts.nodeAt<core::Cleanup>(point))
      point = at(point).target - 1;
  }
  for (const auto& [site, block] : copy.shared)
    writeSharedBlock(copy, site, block);
}

void FunctionWriter::branch(Cursor& cursor, const core::If& node) {
  Point otherwise = at(cursor.point).target;
  if (isAlwaysZero(node.condition))
    return jump(cursor, otherwise);
  Value* condition = read(cursor, node.condition, core::Type::Bool);
  cursor.out().jumpUnless(
      condition,
      reach(cursor.copy, handlerAt(cursor.copy, cursor.point), otherwise, *cursor.registered),
      "then");
}

void FunctionWriter::step(Cursor& cursor, const std::string& done) {
  const machine::Instruction& instruction = at(cursor.point);
  if (instruction.role == Role::Jump)
    return jump(cursor, instruction.target);
  if (instruction.role == Role::EndScope)
    return leave(cursor, cursor.point + 1);
  if (instruction.role == Role::EndFunction && function.result)
    return endBlock(cursor);
  if (cursor.point + 1 == cursor.copy.range.end) {
    cursor.registered.reset();
    return cursor.out().jump(done);
  }
  if (instruction.role != Role::Statement)
    return;
  std::visit(
      core::Overloaded{
          [&](const core::Cleanup&) { registerCleanup(cursor); },
          [&](const core::Cancel&) { cancel(cursor); },
          [&](const core::If& node) { branch(cursor, node); },
          [&](const core::Goto&) { leave(cursor, instruction.target); },
          [&](const core::Return& node) {
            if (Value* value = node.value ? read(cursor, *node.value, *function.result) : nullptr)
              cursor.out().CreateStore(value, variable(cursor.copy, "result", *function.result));
            leave(cursor, none, instruction.target);
          },
          [&]<class Node>(const Node& node) {
            // These only give structure. The first option of a choice comes next in the
            // layout.
            if constexpr (!llvm::is_one_of<Node, core::Scope, core::Live, core::Loop, core::Label,
                                           core::Try, core::Guarded, core::Wall, core::Choose,
                                           core::Unordered, core::Rely>::value)
              this->lower(cursor, node);
          }},
      instruction.statement->node);
}

} // namespace unwindle::reference
