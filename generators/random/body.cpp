#include "generators/random/body.h"

#include <fmt/core.h>

namespace unwindle::random {

Body::Body(Unit& unit, Type result, unsigned allowance, unsigned indent)
    : unit(unit), random(unit.random), weights{unit.weightSeed, random.bits()}, result(result),
      code(indent), allowance(allowance) {
  for (const Member& global : unit.globals)
    add({global.name, global.type});
}

Body::Body(Body& outer, Type result)
    : unit(outer.unit), random(unit.random), weights(outer.weights), result(result),
      code(0, outer.freshName("_")), allowance(std::max(outer.allowance / (8 * outer.repeats), 2U)),
      names(outer.names) {
  for (Variable variable : outer.variables)
    if (!variable.isBinding) {
      variable.writable = false;
      variable.origin = Variable::Indirect;
      variables.push_back(variable);
    }
}

std::string Body::freshName(std::string_view prefix) {
  return fmt::format("{}{}", prefix, ++names);
}

void Body::add(const Variable& variable) {
  variables.push_back(variable);
  const auto addPart = [&](const std::string& suffix, Type type) {
    add({variable.text + suffix, type, variable.writable, Variable::Indirect, variable.isBinding});
  };
  const Class* type = variable.type.target;
  for (unsigned index = 0; index < variable.type.length; ++index)
    addPart(fmt::format("[{}]", index), {Type::Object, type});
  if (variable.type.kind != Type::Object)
    return;
  for (const Member& member : type->members)
    if (member.type.kind != Type::Reference && member.variant.empty())
      addPart("." + member.name, member.type);
  if (type->isPolymorphic) {
    addPart(".act", {Type::Callable});
    variables.back().result = {Type::Number};
    variables.back().cost = Class::virtualCallCost;
  }
}

std::string Body::addParameters(const std::vector<Type>& types) {
  std::string text;
  for (const Type& type : types) {
    assert(type.kind != Type::Pointer && "an argument may be null");
    const std::string name = freshName("a");
    if (type.kind == Type::Reference)
      add({name, {Type::Object, type.target}});
    else
      add({name, type, true, Variable::Parameter});
    text += (text.empty() ? "" : ", ") + type.declare(name);
  }
  return text;
}

const Variable* Body::pickVariable(Type type) {
  return random.pickIf(variables, [&](const Variable& variable) { return variable.type == type; });
}

const Variable* Body::pickWritable(Type type) {
  return random.pickIf(variables, [&](const Variable& variable) {
    return variable.type == type && variable.writable;
  });
}

std::string Body::fuel() {
  if (initialFuel == 0) {
    initialFuel = random.percent(75) ? 1 : 2;
    code.declareFirst(fmt::format("unsigned fuel = {}u", initialFuel));
  }
  return "fuel";
}

bool Body::affords(unsigned events) const {
  // Traced objects and plain calls are always allowed, so that there is always something to write.
  if (events <= Class::tracedCost)
    return true;
  const unsigned total = events * repeats;
  return total <= allowance / 3 && spent + total <= allowance;
}

} // namespace unwindle::random
