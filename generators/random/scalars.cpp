// Expressions of type unsigned, double, bool and void.

#include "generators/random/expressions.h"

#include <fmt/core.h>

namespace unwindle::random {
namespace {

using enum Feature;

template <Type::Kind Wanted> Expression variable(Body& body, Site) {
  const Variable* found = body.pickVariable({Wanted});
  return found ? Expression(found->text) : std::nullopt;
}

std::string anyObject(Body& body, Site site) {
  const Class& type = pickClass(body, site);
  site.isTransient = true;
  return object(body, site.operand().of(type));
}

Expression literal(Body& body, Site) { return fmt::format("{}u", body.random.between(1, 99)); }

Expression memberValue(Body& body, Site site) {
  return fmt::format("unsigned({}.value)", anyObject(body, site));
}

Expression arithmetic(Body& body, Site site) {
  // The calls in the operands may interleave, so nesting would multiply the permitted orders.
  const bool nested = site.interleaved;
  site.interleaved = true;
  const std::string left = number(body, site.operand(2));
  const std::string right = nested ? *literal(body, site) : number(body, site.operand(2));
  return fmt::format("({} {} {})", left, body.random.pick({'+', '+', '-', '*', '^'}), right);
}

Expression immediateCall(Body& body, Site site) { return "fixed(" + *literal(body, site) + ")"; }

Expression uncaughtCount(Body&, Site) { return "unsigned(std::uncaught_exceptions())"; }

Expression virtualCall(Body& body, Site site) {
  const Class* type = body.random.pickIf(body.unit.classes, [&](const Class& each) {
    return each.isPolymorphic && admits(body, site, each);
  });
  if (!type)
    return {};
  body.spend(Class::virtualCallCost);
  const std::string target = referent(body, site.operand().of(*type));
  return fmt::format("same<{}>({}).act({})", type->name, target, body.unit.tag());
}

constexpr ExpressionProduction numbers[] = {
    {"literal", 1, 0, literal},
    {"variable", 10, 0, variable<Type::Number>},
    {"call", 12, 0, giving<call, Type::Number>},
    {"await", 5, 0, giving<await, Type::Number>, {Coroutines}},
    {"member-value", 5, 1, memberValue, {}, true},
    {"arithmetic", 5, 1, arithmetic},
    {"conditional", 4, 2, over<conditional, number>, {Conditionals}},
    {"conditional-throw", 2, 2, over<conditionalThrow, number>, {Conditionals, Throws}},
    {"comma", 3, 1, over<comma, number>},
    {"consteval", 12, 0, immediateCall, {Consteval}},
    {"uncaught", 3, 0, uncaughtCount, {ExceptionLibrary}},
    {"virtual-call", 5, 1, virtualCall, {VirtualFunctions}, true},
    {"callable", 8, 0, giving<callOfVariable, Type::Number>},
    {"lambda", 4, 1, giving<callOfLambda, Type::Number>, {Lambdas}},
    {"statement-expression",
     4,
     1,
     giving<statementExpression, Type::Number>,
     {StatementExpressions}},
};

Expression realLiteral(Body& body, Site) { return fmt::format("{}.5", body.random.between(1, 99)); }

Expression convertedNumber(Body& body, Site site) {
  return fmt::format("double({})", number(body, site.operand()));
}

/// Halving is exact.
Expression realSum(Body& body, Site site) {
  const Variable* known = body.pickVariable({Type::Real});
  if (!known)
    return {};
  return fmt::format("({} * 0.5 + {})", known->text, real(body, site.operand()));
}

constexpr ExpressionProduction reals[] = {
    {"literal", 1, 0, realLiteral},
    {"variable", 10, 0, variable<Type::Real>},
    {"call", 10, 0, giving<call, Type::Real>},
    {"converted", 4, 1, convertedNumber},
    {"arithmetic", 6, 1, realSum},
    {"conditional", 3, 2, over<conditional, real>, {Conditionals}},
    {"comma", 2, 1, over<comma, real>},
};

/// A number that depends on the path, so that a test of it leaves no branch dead.
std::string undecidedNumber(Body& body, Site site) {
  const std::string decided = *call(body, site.operand(), {Type::Number});
  const Variable* known = body.pickVariable({Type::Number});
  return known && body.random.percent(50) ? fmt::format("({} + {})", known->text, decided)
                                          : decided;
}

Expression comparison(Body& body, Site site) {
  const std::string tested = undecidedNumber(body, site);
  const unsigned modulus = body.random.between(2, 4);
  return fmt::format("({} % {}u {} 0u)", tested, modulus, body.random.pick({"==", "==", "!="}));
}

Expression logical(Body& body, Site site) {
  const std::string left = condition(body, site.operand(2));
  const std::string right = condition(body, site.operand());
  return fmt::format("({} {} {})", left, body.random.pick({"&&", "||"}), right);
}

Expression negation(Body& body, Site site) { return "!" + condition(body, site.operand()); }

Expression objectTest(Body& body, Site site) {
  body.spend(1);
  return fmt::format("static_cast<bool>({})", anyObject(body, site));
}

constexpr ExpressionProduction conditions[] = {
    {"call", 14, 0, giving<call, Type::Bool>},
    {"await", 2, 0, giving<await, Type::Bool>, {Coroutines}},
    {"variable", 1, 0, variable<Type::Bool>},
    {"comparison", 4, 1, comparison},
    {"logical", 9, 1, logical, {Conditionals}},
    {"negation", 1, 1, negation},
    {"object-test", 3, 1, objectTest, {}, true},
    {"conditional", 2, 2, over<conditional, condition>, {Conditionals}},
    {"conditional-throw", 2, 2, over<conditionalThrow, condition>, {Conditionals, Throws}},
    {"comma", 2, 1, over<comma, condition>},
};

Expression discardedObject(Body& body, Site site) {
  const Class& type = pickClass(body, site);
  return "(void)" + prvalue(body, site.of(type));
}

Expression discardedCondition(Body& body, Site site) { return "(void)" + *logical(body, site); }

Expression deletion(Body& body, Site site) {
  site = site.operand().of(pickClass(body, site));
  return body.unit.uses(ArrayNew, 50) ? "delete[] " + newArrayExpression(body, site)
                                      : "delete " + allocation(body, site);
}

/// Leaking is defined, and lets the rest of the full-expression follow a finished `new`.
Expression leak(Body& body, Site site) {
  site = site.operand().of(pickClass(body, site));
  return "(void)" +
         (body.unit.uses(ArrayNew, 50) ? newArrayExpression(body, site) : allocation(body, site));
}

constexpr ExpressionProduction effects[] = {
    {"call", 14, 0, giving<call, Type::Void>},
    {"await", 4, 0, giving<await, Type::Void>, {Coroutines}},
    {"yield", 2, 0, yield, {Coroutines}},
    {"drive", 2, 0, drive, {Coroutines}, true},
    {"discarded-object", 7, 0, discardedObject, {}, true},
    {"logical", 3, 2, discardedCondition, {Conditionals}},
    {"new", 2, 1, deletion, {New}, true},
    {"conditional", 3, 2, over<conditional, effect>, {Conditionals}},
    {"conditional-throw", 2, 2, over<conditionalThrow, effect>, {Conditionals, Throws}},
    {"comma", 3, 2, over<comma, effect>},
    {"leak", 1, 1, leak, {New}, true},
    {"callable", 10, 0, giving<callOfVariable, Type::Void>, {Lambdas}},
    {"lambda", 4, 1, giving<callOfLambda, Type::Void>, {Lambdas}},
    {"statement-expression", 3, 1, giving<statementExpression, Type::Void>, {StatementExpressions}},
};

} // namespace

std::string number(Body& body, Site site) { return *produce(numbers, body, site); }
std::string real(Body& body, Site site) { return *produce(reals, body, site); }
std::string condition(Body& body, Site site) { return *produce(conditions, body, site); }
std::string effect(Body& body, Site site) { return *produce(effects, body, site); }

} // namespace unwindle::random
