#include "generators/body.h"

#include <fmt/core.h>

namespace unwindle::generators {

Body::Body(Unit& unit, Type result, unsigned allowance, unsigned indent)
    : unit(unit), random(unit.random), weights{unit.weightSeed, random.bits()}, result(result),
      code(indent), allowance(allowance) {}

std::string Body::freshName(std::string_view prefix) {
  return fmt::format("{}{}", prefix, ++names);
}

void Body::add(const Variable& variable) {
  variables.push_back(variable);
  if (variable.type.kind == Type::Object)
    for (const Member& member : variable.type.target->members)
      add({variable.text + "." + member.name, {Type::Object, member.type}, variable.writable});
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
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", type.spelling(), name);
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

} // namespace unwindle::generators
