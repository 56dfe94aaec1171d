// New-expressions, and blocks that end the life of an object by hand.

#include "generators/random/statements.h"

#include <fmt/core.h>

namespace unwindle::random {
namespace {

std::string placement(Body& body, const Class& type) {
  if (type.allocation != Allocation::Global)
    body.spend(2);
  if (type.hasPlacementForm && body.random.percent(60))
    return fmt::format("({}) ", body.unit.tag());
  return type.allocation == Allocation::Global && body.unit.uses(Feature::PlacementNew, 40)
             ? "(std::nothrow) "
             : "";
}

std::string newInitialiser(Body& body, Site site) {
  site.isTransient = true;
  return body.random.percent(70) ? constructorArguments(body, site)
                                 : "(" + object(body, site.operand()) + ")";
}

Expression allocated(Body& body, Site site) { return "(" + newExpression(body, site) + ")"; }

Expression allocatedOrNull(Body& body, Site site) {
  const std::string test = condition(body, site.operand(2));
  return fmt::format("({} ? {} : nullptr)", test, allocation(body, site.operand()));
}

Expression allocatedAsDerived(Body& body, Site site) {
  const Class* derived = body.random.pickIf(body.unit.classes, [&](const Class& type) {
    return &type != site.type && type.isOrDerivesFrom(*site.type) && admits(body, site, type);
  });
  if (!derived || !site.type->hasVirtualDestructor)
    return {};
  return fmt::format("static_cast<{}*>({})", site.type->name,
                     newExpression(body, site.of(*derived)));
}

constexpr ExpressionProduction allocations[] = {
    {"new", 10, 0, allocated},
    {"new-derived", 30, 0, allocatedAsDerived, {Feature::VirtualFunctions}},
    {"null", 2, 1, allocatedOrNull, {Feature::Conditionals}},
    {"conditional", 2, 2, over<conditional, allocation>, {Feature::Conditionals}},
    {"comma", 1, 2, over<comma, allocation>},
};

/// The ending closes the open block, so nothing after it can use the object or jump back to before
/// it. Any other way out of the block leaks the object, which is defined.
void liveAndEnd(Body& body, StatementContext place, const Variable& object,
                const std::string& ending) {
  const VariableScope scope(body);
  body.add(object);
  place.size -= 2;
  statements(body, place.inside(body.random));
  body.code.statement(ending);
  body.code.close();
}

} // namespace

std::string allocation(Body& body, Site site) { return *produce(allocations, body, site); }

std::string newExpression(Body& body, Site site) {
  const std::string place = placement(body, *site.type);
  return "new " + place + site.type->name + newInitialiser(body, site);
}

std::string newArrayExpression(Body& body, Site site) {
  const std::string place = placement(body, *site.type);
  const unsigned listed = body.random.between(1, body.affords(3 * site.type->cost) ? 3 : 1);
  std::string length = std::to_string(listed);
  if (site.type->hasDefaultConstructor && body.random.percent(40)) {
    // A length that is too small for the list, or negative, must throw.
    const bool mayBeBad = place.empty() && site.type->allocation != Allocation::OwnOrNull &&
                          body.unit.uses(Feature::BadArrayLengths, 50);
    body.spend(2 * site.type->cost);
    const std::string computed = number(body, site.operand(2));
    // A constant that is too small would not compile.
    length = fmt::format("int(({} + peek({})) % 3u) + {}", computed, body.unit.tag(),
                         mayBeBad ? -1 : int(listed));
  }
  return fmt::format("(new {}{}[{}]{})", place, site.type->name, length,
                     elementList(body, site, listed, true));
}

bool heapObject(Body& body, StatementContext place) {
  const Site site = classSite(body);
  const std::string name = body.freshName("p");
  const bool isArray = body.unit.uses(Feature::ArrayNew, 50);
  const std::string declaration =
      fmt::format("{}* {} = {}", site.type->name, name,
                  isArray ? newArrayExpression(body, site) : allocation(body, site));
  body.code.open(fmt::format("if ({})", declaration));
  const bool mayBeEmpty = isArray && site.type->hasDefaultConstructor;
  liveAndEnd(body, place,
             mayBeEmpty ? Variable{"0u", {Type::Number}}
                        : Variable{fmt::format("(*{})", name), {Type::Object, site.type}, true},
             (isArray ? "delete[] " : "delete ") + name);
  return true;
}

bool placedObject(Body& body, StatementContext place) {
  const Site site = classSite(body);
  const std::string storage = body.freshName("s");
  const std::string name = body.freshName("p");
  body.code.open("");
  body.code.declaration(
      fmt::format("alignas({0}) unsigned char {1}[sizeof({0})]", site.type->name, storage));
  body.code.declaration(fmt::format("{0}* {1} = ::new ({2}) {0}{3}", site.type->name, name, storage,
                                    newInitialiser(body, site)));
  liveAndEnd(body, place, {fmt::format("(*{})", name), {Type::Object, site.type}, true},
             fmt::format("{}->~{}()", name, site.type->name));
  return true;
}

} // namespace unwindle::random
