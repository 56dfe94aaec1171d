// Expressions of type unsigned, bool and void.

#include "generators/expressions.h"

#include <fmt/core.h>

namespace unwindle::generators {
namespace {

template <Type::Kind Result> Expression callReturning(Body& body, Site site) {
  return call(body, site, {Result});
}

template <Type::Kind Wanted> Expression variable(Body& body, Site) {
  const Variable* found = body.pickVariable({Wanted});
  return found ? Expression(found->text) : std::nullopt;
}

std::string anyObject(Body& body, Site site) {
  const Class& type = pickClass(body, site);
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

constexpr ExpressionProduction numbers[] = {
    {"literal", 1, 0, literal},
    {"variable", 10, 0, variable<Type::Number>},
    {"call", 12, 0, callReturning<Type::Number>},
    {"member-value", 5, 1, memberValue, true},
    {"arithmetic", 5, 1, arithmetic},
    {"conditional", 4, 2, over<conditional, number>},
    {"conditional-throw", 1, 2, over<conditionalThrow, number>},
    {"comma", 3, 1, over<comma, number>},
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
    {"call", 14, 0, callReturning<Type::Bool>},
    {"variable", 1, 0, variable<Type::Bool>},
    {"comparison", 4, 1, comparison},
    {"logical", 9, 1, logical},
    {"negation", 1, 1, negation},
    {"object-test", 3, 1, objectTest, true},
    {"conditional", 2, 2, over<conditional, condition>},
    {"conditional-throw", 1, 2, over<conditionalThrow, condition>},
    {"comma", 2, 1, over<comma, condition>},
};

Expression discardedObject(Body& body, Site site) {
  const Class& type = pickClass(body, site);
  return "(void)" + prvalue(body, site.of(type));
}

Expression discardedCondition(Body& body, Site site) { return "(void)" + *logical(body, site); }

Expression deletion(Body& body, Site site) {
  const Class& type = pickClass(body, site);
  return "delete " + allocation(body, site.operand().of(type));
}

constexpr ExpressionProduction effects[] = {
    {"call", 14, 0, callReturning<Type::Void>},
    {"discarded-object", 7, 0, discardedObject, true},
    {"logical", 3, 2, discardedCondition},
    {"new", 2, 1, deletion, true},
    {"conditional", 3, 2, over<conditional, effect>},
    {"conditional-throw", 1, 2, over<conditionalThrow, effect>},
    {"comma", 3, 2, over<comma, effect>},
};

} // namespace

std::string number(Body& body, Site site) { return *produce(numbers, body, site); }
std::string condition(Body& body, Site site) { return *produce(conditions, body, site); }
std::string effect(Body& body, Site site) { return *produce(effects, body, site); }

} // namespace unwindle::generators
