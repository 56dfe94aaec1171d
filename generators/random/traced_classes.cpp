// Classes whose every construction and destruction is an event.

#include "generators/random/classes.h"

#include <fmt/format.h>

namespace unwindle::random {
namespace {

/// The temporaries of its default argument have a rule of their own in an array.
std::string defaultConstructor(Unit& unit, const Class& type) {
  std::string parameters;
  if (!unit.classes.empty() && unit.uses(Feature::DefaultArguments, 60))
    parameters = fmt::format("const {0}* = nullptr, const {0}& = {0}({1})", unit.classes[0].name,
                             unit.tag());
  return fmt::format("  {}({}){};\n", type.name, parameters, perhapsNoexcept(unit.random, 25));
}

void inventTracedClass(Unit& unit, bool destructorThrows, bool isCaught) {
  Random& random = unit.random;
  Class type{.name = fmt::format("T{}", unit.classes.size()),
             .destructorThrows = destructorThrows,
             .mustEndQuietly = isCaught};
  type.isVirtualBase = unit.uses(Feature::VirtualBases, 45);
  if (!type.isVirtualBase && random.percent(isCaught ? 60 : 15))
    addBase(unit, type);
  chooseConstructors(unit, type, random.between(2, 3));
  if (!unit.classes.empty() && unit.uses(Feature::TupleBindings, 50))
    type.tupleElement = &unit.classes[random.below(unit.classes.size())];

  std::string text;
  type.hasDefaultConstructor =
      unit.features.hasAny({Feature::Arrays, Feature::ArrayNew, Feature::Aggregates}) &&
      random.percent(70);
  if (type.hasDefaultConstructor)
    text += defaultConstructor(unit, type);
  for (const Signature& constructor : type.constructors)
    text += fmt::format("  {}{}({}){};\n", type.converts ? "" : "explicit ", type.name,
                        parameterTypes(constructor), perhapsNoexcept(random, 25));
  // A copy into a handler's parameter that throws is a terminate.
  text += fmt::format("  {0}(const {0}&){1};\n", type.name,
                      perhapsNoexcept(random, type.mustEndQuietly ? 70 : 25));
  if (random.percent(75))
    text += fmt::format("  {0}({0}&&){1};\n", type.name, perhapsNoexcept(random, 60));
  text += fmt::format("  ~{}(){};\n", type.name, destructorSpecifier(type));
  define(unit, std::move(type), text);
}

} // namespace

void inventTracedClasses(Unit& unit) {
  inventTracedClass(unit, false, true);
  inventTracedClass(unit, unit.has(Feature::ThrowingDestructors), false);
  for (unsigned more = unit.random.between(1, 3); more > 0; --more) {
    const bool destructorThrows = unit.uses(Feature::ThrowingDestructors, 20);
    inventTracedClass(unit, destructorThrows, !destructorThrows && unit.random.percent(60));
  }
}

} // namespace unwindle::random
