// Expressions of class type.
//
// The arms of a conditional always share a type and a value category. For mixed arms, it is
// disputed how many copies are made.

#include "generators/random/expressions.h"

#include <fmt/core.h>

namespace unwindle::random {
namespace {

using enum Feature;

Type objectType(Site site) { return {Type::Object, site.type}; }

Expression variable(Body& body, Site site) { return body.pickVariable(objectType(site))->text; }

constexpr ExpressionProduction lvalues[] = {
    {"variable", 12, 0, variable},
    {"conditional", 3, 2, over<conditional, lvalue>, {Conditionals}},
    {"conditional-throw", 1, 2, over<conditionalThrow, lvalue>, {Conditionals, Throws}},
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
  const auto isWanted = [&](const Member& each) {
    return each.type.target == site.type && each.type.kind != Type::Reference &&
           each.variant.empty();
  };
  const Class* owner = body.random.pickIf(body.unit.classes, [&](const Class& each) {
    return std::ranges::any_of(each.members, isWanted) && admits(body, site, each);
  });
  if (!owner)
    return {};
  const Member& member = *body.random.pickIf(owner->members, isWanted);
  body.spend(site.type->cost);
  const std::string whole = prvalue(body, site.operand().of(*owner));
  if (member.type.kind == Type::Array)
    return fmt::format("{}.{}[{}]", whole, member.name, body.random.below(member.type.length));
  return body.unit.uses(MemberPointers, 60)
             ? fmt::format("({}.*&{}::{})", whole, owner->name, member.name)
             : whole + "." + member.name;
}

std::string cast(Body& body, Site site) {
  body.spend(site.type->cost);
  return fmt::format("static_cast<const {}&>({})", site.type->name, referent(body, site.operand()));
}

Expression plainCast(Body& body, Site site) { return cast(body, site); }

/// A call extends nothing.
Expression passedThrough(Body& body, Site site) {
  if (!site.isTransient)
    return {};
  body.spend(site.type->cost);
  return fmt::format("same<{}>({})", site.type->name, referent(body, site.operand()));
}

Expression construction(Body& body, Site site) {
  return site.type->name + constructorArguments(body, site);
}

/// In braces, because `T(x)` can be read as a declaration.
template <auto Source> Expression copyOf(Body& body, Site site) {
  const Expression source = Source(body, site.operand());
  return source ? Expression(site.type->name + "{" + *source + "}") : std::nullopt;
}

Expression elvis(Body& body, Site site) {
  body.spend(1 + site.type->cost);
  const std::string first = prvalue(body, site.operand(2));
  return fmt::format("({} ?: {})", first, prvalue(body, site.operand(2)));
}

constexpr ExpressionProduction prvalues[] = {
    {"construction", 14, 0, construction},
    {"call", 8, 0, giving<call, Type::Object>},
    {"await", 4, 0, giving<await, Type::Object>, {Coroutines}},
    {"copy", 2, 0, copyOf<named>},
    {"move", 1, 0, copyOf<moved>},
    {"conditional", 5, 1, over<conditional, prvalue>, {Conditionals}},
    {"conditional-throw", 1, 2, over<conditionalThrow, prvalue>, {Conditionals, Throws}},
    {"comma", 3, 1, over<comma, prvalue>},
    {"elvis", 4, 1, elvis, {Elvis}},
    {"lambda", 4, 1, giving<callOfLambda, Type::Object>, {Lambdas}},
    {"callable", 8, 0, giving<callOfVariable, Type::Object>, {Lambdas}},
    {"statement-expression",
     3,
     1,
     giving<statementExpression, Type::Object>,
     {StatementExpressions}},
};

Expression fresh(Body& body, Site site) { return prvalue(body, site); }

constexpr ExpressionProduction objects[] = {
    {"prvalue", 12, 0, fresh},
    {"lvalue", 5, 0, named},
    {"move", 1, 0, moved},
    {"member-of-temporary", 5, 1, memberOfTemporary},
    {"cast", 2, 1, plainCast, {References}},
    {"conditional-cast", 2, 2, over<conditional, cast>, {References, Conditionals}},
    {"comma-cast", 1, 2, over<comma, cast>, {References}},
    {"passed-through", 2, 1, passedThrough, {References}},
    {"range-passed-through", 8, 1, passedThrough, {RangeTemporaries}},
};

Expression braces(Body& body, Site site) {
  if (site.type->form != Class::Aggregate && !site.type->converts)
    return {};
  return bracedArguments(body, site);
}

Expression conversion(Body& body, Site site) {
  if (!site.type->converts)
    return {};
  body.spend(site.type->cost);
  const std::string tag = body.unit.tag();
  return site.size > 0 ? fmt::format("({}, {})", effect(body, site.operand()), tag) : tag;
}

constexpr ExpressionProduction freshInitialisers[] = {
    {"prvalue", 3, 0, fresh},
    {"braces", 6, 0, braces},
    {"conversion", 4, 0, conversion},
};

} // namespace

bool needsBareList(const Body& body, Site site, const Class& type) {
  return site.extends && type.holdsReferences && !body.unit.has(DisputedLifetimes);
}

bool admits(const Body& body, Site site, const Class& type) {
  return !body.isStructured && !needsBareList(body, site, type) && body.affords(type.cost) &&
         !(site.quietTemporaries && (type.destructorThrows || type.refersToThrowers));
}

const Class& pickClass(Body& body, Site site) {
  // Classes with constructors are many, so they would crowd the aggregates out.
  const auto fits = [&](const Class& type) { return admits(body, site, type); };
  if (body.unit.uses(Aggregates, 20))
    if (const Class* found = body.random.pickIf(body.unit.classes, [&](const Class& type) {
          return type.form == Class::Aggregate && fits(type);
        }))
      return *found;
  return *body.random.pickIf(body.unit.classes, fits);
}

std::string prvalue(Body& body, Site site) { return *produce(prvalues, body, site); }
std::string lvalue(Body& body, Site site) { return *produce(lvalues, body, site); }
std::string object(Body& body, Site site) { return *produce(objects, body, site); }

std::string freshInitialiser(Body& body, Site site) {
  return *produce(freshInitialisers, body, site);
}

std::string referent(Body& body, Site site) {
  const Class* derived = body.random.pickIf(body.unit.classes, [&](const Class& type) {
    return type.isOrDerivesFrom(*site.type) && admits(body, site, type);
  });
  return object(body, derived ? site.of(*derived) : site);
}

} // namespace unwindle::random
