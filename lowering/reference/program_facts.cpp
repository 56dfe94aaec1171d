#include "lowering/reference/program_facts.h"

#include "oracle/core/walk.h"

#include <llvm/ADT/STLExtras.h>

namespace unwindle::reference {

using core::FunctionId;
using core::Operand;
using core::Primitive;

namespace {

void noteFunction(std::set<FunctionId>& functions, const Operand& operand) {
  if (operand.kind == Operand::Kind::Function)
    functions.insert(FunctionId{operand.id});
}

} // namespace

ProgramFacts::ProgramFacts(const machine::Code& code) : code(code), program(code.program) {
  for (const core::Function& function : program.functions)
    core::forEachStatement(function.body, [&](const auto& statement) { noteStatement(statement); });
  noteInterface();
  for (size_t known = none; std::exchange(known, unwinding.size()) != unwinding.size();)
    for (FunctionId id : program.functions.ids()) {
      Range range = rangeOf(id);
      for (Point point = range.begin; point < range.end && !mayUnwind(id); ++point)
        if (mayUnwind(id, point) && !isStoppedInFunction(point))
          unwinding.insert(id);
    }
}

void ProgramFacts::noteStatement(const core::Statement& statement) {
  const auto* call = std::get_if<core::Call>(&statement.node);
  for (const Operand& operand : call ? call->arguments : core::operandsOf(statement))
    noteFunction(addressed, operand);
  if (const auto* raise = std::get_if<core::Throw>(&statement.node))
    exceptionDestructors.push_back(raise->destructor);
  if (const auto* attempt = std::get_if<core::Try>(&statement.node))
    watchesSearch |=
        llvm::any_of(attempt->handlers, [](const auto& each) { return !each.early.empty(); });
  const auto* perform = std::get_if<core::Perform>(&statement.node);
  if (perform && perform->primitive == Primitive::AdoptException)
    exceptionDestructors.push_back(perform->arguments[2]);
  hasStructured |= std::holds_alternative<core::Guarded>(statement.node) ||
                   (perform && (perform->primitive == Primitive::RaiseStructured ||
                                perform->primitive == Primitive::HardwareFault));
}

void ProgramFacts::noteInterface() {
  auto noteSignature = [&](const core::Signature& signature) {
    for (const core::Parameter& param : signature.parameters)
      if (param.function)
        supplied.insert(*param.function);
    if (signature.result.function)
      supplied.insert(*signature.result.function);
  };
  hasStructured |= llvm::any_of(program.types, [](const auto& type) { return type.code; });
  watchesSearch |= hasStructured;
  hasThrows = !exceptionDestructors.empty();
  for (FunctionId id : program.functions.ids())
    if (const std::optional<core::Stub>& stub = program.functions[id].stub) {
      noteSignature(stub->signature);
      hasThrows |= stub->mayThrow;
      if (stub->mayThrow || (stub->mayRaise && hasStructured))
        unwinding.insert(id);
    }
  for (const core::Entry& entry : program.entries)
    noteSignature(entry.signature);
  for (const core::Shape& shape : program.shapes)
    for (const core::Cell& cell : shape.cells)
      noteFunction(supplied, cell.table);
  addressed.insert(supplied.begin(), supplied.end());
  for (const core::Global& global : program.globals)
    for (const core::Relocation& relocation : global.relocations)
      noteFunction(addressed, relocation.target);
}

Range ProgramFacts::rangeOf(FunctionId function) const {
  FunctionId next{core::indexOf(function) + 1};
  return {code.bodies[function].start, code.bodies.contains(next)
                                           ? code.bodies[next].start
                                           : static_cast<Point>(code.instructions.size())};
}

bool ProgramFacts::performs(Point point, Primitive primitive) const {
  const auto* node = nodeAt<core::Perform>(point);
  return node && node->primitive == primitive;
}

bool ProgramFacts::mayUnwind(FunctionId function, Point point) const {
  auto unwinds = [&](FunctionId callee) { return mayUnwind(callee); };
  if (const auto* call = nodeAt<core::Call>(point))
    return call->callee.kind == Operand::Kind::Function
               ? unwinds(FunctionId{call->callee.id})
               : llvm::any_of(targetsOf(*call, function), unwinds);
  if (performs(point, Primitive::EndCatch))
    return llvm::any_of(exceptionDestructors, [&](const Operand& destructor) {
      return destructor.kind == Operand::Kind::Function
                 ? unwinds(FunctionId{destructor.id})
                 : destructor.kind != Operand::Kind::Constant;
    });
  if (performs(point, Primitive::Allocate) || performs(point, Primitive::AllocateAligned))
    return code.program.allocationFailure &&
           nodeAt<core::Perform>(point)->arguments[1] !=
               core::constant(core::indexOf(core::Origin::Malloc));
  return nodeAt<core::Throw>(point) || nodeAt<core::Rethrow>(point) ||
         performs(point, Primitive::RaiseStructured) ||
         performs(point, Primitive::RethrowException);
}

bool ProgramFacts::isStoppedInFunction(Point point) const {
  for (uint32_t guard = code.instructions[point].guard; guard != none && !hasStructured;
       guard = code.guards[guard].outer) {
    const auto* attempt = nodeAt<core::Try>(code.guards[guard].point);
    if (nodeAt<core::Wall>(code.guards[guard].point) ||
        (attempt && llvm::any_of(attempt->handlers, [](const core::Handler& handler) {
           return !handler.type && !handler.onlyRethrown;
         })))
      return true;
  }
  return false;
}

std::vector<FunctionId> ProgramFacts::targetsOf(const core::Call& call, FunctionId caller) const {
  const auto& registers = program.functions[caller].registers;
  auto fits = [&](FunctionId id) {
    const core::Function& callee = program.functions[id];
    if (callee.parameterCount != call.arguments.size() ||
        (call.result && callee.result != registers[*call.result]))
      return false;
    return llvm::all_of(llvm::zip(call.arguments, callee.registers), [&](const auto& pair) {
      const auto& [argument, type] = pair;
      if (argument.kind == Operand::Kind::Register)
        return type == registers[core::Register{argument.id}];
      return argument.kind == Operand::Kind::Constant || type == core::Type::Ptr;
    });
  };
  std::vector<FunctionId> targets;
  llvm::copy_if(addressed, std::back_inserter(targets), fits);
  return targets;
}

} // namespace unwindle::reference
