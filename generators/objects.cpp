// Expressions of class type, and new-expressions.
//
// The arms of a conditional always share a type and a value category. For mixed arms, it is
// disputed how many copies are made.

#include "generators/expressions.h"

#include <fmt/core.h>

namespace unwindle::generators {
namespace {

Type objectType(Site site) { return {Type::Object, site.type}; }

Expression variable(Body& body, Site site) { return body.pickVariable(objectType(site))->text; }

constexpr ExpressionProduction lvalues[] = {
    {"variable", 12, 0, variable},
    {"conditional", 3, 2, over<conditional, lvalue>},
    {"conditional-throw", 1, 2, over<conditionalThrow, lvalue>},
    {"comma", 2, 2, over<comma, lvalue>},
};

Expression named(Body& body, Site site) {
  if (!body.pickVariable(objectType(site)))
    return {};
  body.spend(site.type->cost); // It may be copied.
  return lvalue(body, site);
}

Expression moved(Body& body, Site site) {
  const Variable* source = body.pickWritable(objectType(site));
  if (!source)
    return {};
  body.spend(site.type->cost);
  return fmt::format("static_cast<{}&&>({})", site.type->name, source->text);
}

Expression memberOfTemporary(Body& body, Site site) {
  const Class* owner = &body.unit.classes[body.random.below(body.unit.classes.size())];
  const Member* member = body.random.pickIf(
      owner->members, [&](const Member& each) { return each.type == site.type; });
  if (!member || !admits(body, site, *owner))
    return {};
  body.spend(site.type->cost);
  return prvalue(body, site.operand().of(*owner)) + "." + member->name;
}

Expression construction(Body& body, Site site) {
  return site.type->name + constructorArguments(body, site);
}

Expression returnedObject(Body& body, Site site) { return call(body, site, objectType(site)); }

/// In braces, because `T(x)` can be read as a declaration.
template <auto Source> Expression copyOf(Body& body, Site site) {
  const Expression source = Source(body, site.operand());
  return source ? Expression(site.type->name + "{" + *source + "}") : std::nullopt;
}

constexpr ExpressionProduction prvalues[] = {
    {"construction", 14, 0, construction},
    {"call", 8, 0, returnedObject},
    {"copy", 2, 0, copyOf<named>},
    {"move", 1, 0, copyOf<moved>},
    {"conditional", 5, 1, over<conditional, prvalue>},
    {"conditional-throw", 1, 2, over<conditionalThrow, prvalue>},
    {"comma", 3, 1, over<comma, prvalue>},
};

Expression fresh(Body& body, Site site) { return prvalue(body, site); }

constexpr ExpressionProduction objects[] = {
    {"prvalue", 12, 0, fresh},
    {"lvalue", 5, 0, named},
    {"move", 1, 0, moved},
    {"member-of-temporary", 8, 1, memberOfTemporary},
};

Expression allocated(Body& body, Site site) { return "(" + newExpression(body, site) + ")"; }

Expression allocatedOrNull(Body& body, Site site) {
  const std::string test = condition(body, site.operand(2));
  return fmt::format("({} ? {} : nullptr)", test, allocation(body, site.operand()));
}

constexpr ExpressionProduction allocations[] = {
    {"new", 10, 0, allocated},
    {"null", 2, 1, allocatedOrNull},
    {"conditional", 2, 2, over<conditional, allocation>},
    {"comma", 1, 2, over<comma, allocation>},
};

} // namespace

bool admits(const Body& body, Site site, const Class& type) {
  return !body.isStructured && body.affords(type.cost) &&
         !(site.quietTemporaries && type.destructorThrows);
}

const Class& pickClass(Body& body, Site site) {
  return *body.random.pickIf(body.unit.classes,
                             [&](const Class& type) { return admits(body, site, type); });
}

std::string prvalue(Body& body, Site site) { return *produce(prvalues, body, site); }
std::string lvalue(Body& body, Site site) { return *produce(lvalues, body, site); }
std::string object(Body& body, Site site) { return *produce(objects, body, site); }
std::string allocation(Body& body, Site site) { return *produce(allocations, body, site); }

std::string referent(Body& body, Site site) {
  const Class* derived = body.random.pickIf(body.unit.classes, [&](const Class& type) {
    return type.isOrDerivesFrom(*site.type) && admits(body, site, type);
  });
  return object(body, derived ? site.of(*derived) : site);
}

std::string newExpression(Body& body, Site site) {
  if (site.type->allocation != Allocation::Global)
    body.spend(2);
  const std::string initialiser = body.random.percent(70)
                                      ? constructorArguments(body, site)
                                      : "(" + object(body, site.operand()) + ")";
  return "new " + site.type->name + initialiser;
}

} // namespace unwindle::generators
