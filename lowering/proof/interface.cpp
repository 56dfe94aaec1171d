#include "lowering/proof/interface.h"

#include "oracle/machine/fault.h"

#include <llvm/Demangle/Demangle.h>

namespace unwindle::proof {

using core::ExceptionType;
using core::FunctionId;
using core::Global;
using core::GlobalId;
using core::Match;
using core::Provider;
using core::Stub;
using core::TypeId;

Interface::Interface(const machine::Code& code, Source source)
    : code(code), program(code.program), source(source) {
  for (FunctionId id : program.functions.ids())
    blocks[program.functions[id].symbol] = blockIn(Space::Function, indexOf(id));
  for (GlobalId id : program.globals.ids())
    blocks[program.globals[id].symbol] = blockIn(Space::Global, indexOf(id));
  for (TypeId id : program.types.ids()) {
    const ExceptionType& type = program.types[id];
    typesByInfo[program.globals[type.typeInfo].symbol] = id;
    if (type.environmentThrows)
      (type.code ? raisedTypes : thrownTypes).push_back(id);
    for (const Match& match : type.matches)
      handled.insert(match.handler);
  }
  for (const machine::Instruction& instruction : code.instructions)
    if (const auto* attempt =
            instruction.statement ? std::get_if<core::Try>(&instruction.statement->node) : nullptr)
      for (const core::Handler& handler : attempt->handlers)
        if (handler.type)
          handled.insert(*handler.type);
}

const Stub* Interface::stubAt(Block block) const {
  FunctionId id{numberOf(block)};
  if (spaceOf(block) != Space::Function || !program.functions.contains(id))
    return nullptr;
  const std::optional<Stub>& stub = program.functions[id].stub;
  return stub ? &*stub : nullptr;
}

const Global* Interface::globalAt(Block block) const {
  GlobalId id{numberOf(block)};
  return spaceOf(block) == Space::Global && program.globals.contains(id) ? &program.globals[id]
                                                                         : nullptr;
}

bool Interface::isNamed(Block block) const {
  if (const Global* global = globalAt(block))
    return !global->readOnly && global->provider != Provider::Nobody;
  FunctionId id{numberOf(block)};
  return spaceOf(block) == Space::Function && program.functions.contains(id) &&
         program.functions[id].provider != Provider::Nobody;
}

std::optional<TypeId> Interface::typeWithInfo(llvm::StringRef symbol) const {
  auto found = typesByInfo.find(symbol);
  return found == typesByInfo.end() ? std::nullopt : std::optional(found->second);
}

TypeId Interface::handlerWithInfo(llvm::StringRef symbol) const {
  std::optional<TypeId> type = typeWithInfo(symbol);
  if (!type || !handled.contains(*type))
    machine::unsupported("a handler that only one side has, with " + llvm::demangle(symbol) + ",");
  return *type;
}

const Match* Interface::matchOf(TypeId thrown, TypeId handler) const {
  const std::vector<Match>& matches = program.types[thrown].matches;
  auto found = std::ranges::find(matches, handler, &Match::handler);
  return found == matches.end() ? nullptr : &*found;
}

std::optional<TypeId> Interface::allocationFailure() const {
  if (!isBetweenModules())
    return program.allocationFailure;
  return typeWithInfo("_ZTISt9bad_alloc")
      .value_or(typeWithInfo("_ZTISt9exception").value_or(TypeId{}));
}

TypeSet TypeSets::of(const std::vector<TypeId>& types) {
  auto found = std::ranges::find(sets, types);
  if (found == sets.end())
    found = sets.insert(sets.end(), types);
  return TypeSet{static_cast<uint32_t>(found - sets.begin())};
}

} // namespace unwindle::proof
