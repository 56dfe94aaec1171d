#include "generators/unit.h"

#include <algorithm>

namespace unwindle::generators {

std::string Type::spelling() const {
  switch (kind) {
  case Void: return "void";
  case Bool: return "bool";
  case Number: return "unsigned";
  case Object: return target->name;
  case Reference: return "const " + target->name + "&";
  case Pointer: return "const " + target->name + "*";
  }
  return {};
}

bool Class::isOrDerivesFrom(const Class& other) const {
  return this == &other || std::ranges::any_of(bases, [&](const Class* base) {
           return base->isOrDerivesFrom(other);
         });
}

bool Class::sharesAncestorWith(const Class& other) const {
  return other.isOrDerivesFrom(*this) || std::ranges::any_of(bases, [&](const Class* base) {
           return base->sharesAncestorWith(other);
         });
}

Unit::Unit(const CaseOptions& options)
    : options(options), random(options.seed), weightSeed(random.bits()),
      hasOddFrames(options.structured && random.percent(25)) {}

Type Unit::randomValueType() {
  if (classes.empty() || random.percent(35))
    return {random.percent(80) ? Type::Number : Type::Bool};
  const Type::Kind kind = random.percent(55) ? Type::Reference : Type::Object;
  return {kind, &classes[random.below(classes.size())]};
}

std::string parameterTypes(const Signature& signature) {
  std::string text = "int";
  for (const Type& parameter : signature.parameters)
    text += ", " + parameter.spelling();
  return text;
}

} // namespace unwindle::generators
