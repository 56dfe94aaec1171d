#include "generators/random/unit.h"

#include <algorithm>
#include <fmt/core.h>

namespace unwindle::random {

std::string Type::spelling() const {
  switch (kind) {
  case Void: return "void";
  case Bool: return "bool";
  case Number: return "unsigned";
  case Real: return "double";
  case Object:
  case Array: return target->name;
  case Reference: return "const " + target->name + "&";
  case Pointer: return "const " + target->name + "*";
  case List: return "std::initializer_list<" + target->name + ">";
  case Callable: return "auto";
  }
  return {};
}

std::string Type::declare(const std::string& name) const {
  return fmt::format("{} {}{}", spelling(), name, kind == Array ? fmt::format("[{}]", length) : "");
}

bool Class::isOrDerivesFrom(const Class& other) const {
  return this == &other || std::ranges::any_of(bases, [&](const Class* base) {
           return base->isOrDerivesFrom(other);
         });
}

bool Class::overlaps(const Class& other) const {
  return !isVirtualBase &&
         (other.isOrDerivesFrom(*this) ||
          std::ranges::any_of(bases, [&](const Class* base) { return base->overlaps(other); }));
}

std::vector<const Class*> Class::virtualBases() const {
  std::vector<const Class*> all;
  for (const Class* base : bases)
    for (const Class* found : base->isVirtualBase ? std::vector{base} : base->virtualBases())
      if (std::ranges::count(all, found) == 0)
        all.push_back(found);
  return all;
}

Unit::Unit(const CaseOptions& options)
    : options(options), features(drawFeatures(options)), random(options.seed),
      weightSeed(random.bits()), hasOddFrames(options.structured && random.percent(25)) {}

Type Unit::randomValueType() {
  if (uses(Feature::LiveValues, 15))
    return {Type::Real};
  if (classes.empty() || random.percent(35))
    return {random.percent(80) ? Type::Number : Type::Bool};
  const Class* target = &classes[random.below(classes.size())];
  if (uses(Feature::InitializerLists, 20))
    return {Type::List, target};
  return {random.percent(55) ? Type::Reference : Type::Object, target};
}

std::string parameterTypes(const Signature& signature) {
  std::string text = "int";
  for (const Type& parameter : signature.parameters)
    text += ", " + parameter.spelling();
  return signature.lastDefault.empty() ? text : text + " = " + signature.lastDefault;
}

} // namespace unwindle::random
