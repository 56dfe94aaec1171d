// Calls and operators that are the same for every type.

#include "generators/random/expressions.h"

#include <algorithm>
#include <fmt/core.h>

namespace unwindle::random {
namespace {

Expression nullPointer(Body&, Site) { return "nullptr"; }

Expression address(Body& body, Site site) {
  if (!body.pickVariable({Type::Object, site.type}))
    return {};
  return "&" + lvalue(body, site);
}

Expression handedOver(Body& body, Site site) { return allocation(body, site); }

Expression arrayHandedOver(Body& body, Site site) { return newArrayExpression(body, site); }

constexpr ExpressionProduction pointers[] = {
    {"null", 1, 0, nullPointer},
    {"address", 8, 0, address},
    {"new", 4, 0, handedOver, {Feature::New}},
    {"new-array", 6, 0, arrayHandedOver, {Feature::ArrayNew}},
};

bool callable(const Body& body, Site site, const Signature& signature) {
  const auto allowed = [&](const Type& type) {
    return !type.target || (site.size > 0 && admits(body, site, *type.target));
  };
  return body.affords(signature.cost) && std::ranges::all_of(signature.parameters, allowed);
}

std::string arguments(Body& body, Site site, const Signature& signature) {
  std::string text = body.unit.tag();
  std::span parameters = signature.parameters;
  if (!signature.lastDefault.empty() && body.random.percent(65))
    parameters = parameters.first(parameters.size() - 1);
  site.isTransient = true;
  site.extends = false;
  for (const Type& parameter : parameters)
    text += ", " + valueOf(body, site.operand(parameters.size()), parameter);
  return text;
}

std::string taggedArguments(Body& body, Site site) {
  const Signature* constructor = body.random.pickIf(
      site.type->constructors, [&](const Signature& each) { return callable(body, site, each); });
  body.spend(site.type->cost);
  return arguments(body, site, *constructor);
}

} // namespace

Site fullExpression(Body& body) {
  return {body.overspent() ? 0U : body.random.pick({0U, 1U, 1U, 1U, 2U, 2U, 3U, 4U, 6U})};
}

Site classSite(Body& body) {
  const Site site = fullExpression(body);
  return site.of(pickClass(body, site));
}

std::string valueOf(Body& body, Site site, Type type) {
  if ((type.kind == Type::Object || type.kind == Type::Reference) &&
      needsBareList(body, site, *type.target))
    return bracedArguments(body, site.of(*type.target));
  switch (type.kind) {
  case Type::Void: return effect(body, site);
  case Type::Bool: return condition(body, site);
  case Type::Number: return number(body, site);
  case Type::Real: return real(body, site);
  case Type::Object:
    return (body.random.percent(45) ? freshInitialiser : object)(body, site.of(*type.target));
  case Type::Reference:
    return (body.random.percent(30) ? freshInitialiser : referent)(body, site.of(*type.target));
  case Type::Pointer: return *produce(pointers, body, site.of(*type.target));
  case Type::List:
    return elementList(body, site.of(*type.target), body.random.between(1, 2), false);
  case Type::Array: return elementList(body, site.of(*type.target), type.length, true);
  case Type::Callable: break;
  }
  return {};
}

Expression call(Body& body, Site site, Type result) {
  return callAmong(body, site, result, body.unit.functions);
}

Expression callAmong(Body& body, Site site, Type result, std::span<const Signature> functions) {
  const Signature* callee = body.random.pickIf(functions, [&](const Signature& function) {
    return function.result == result && callable(body, site, function) &&
           (site.size > 0 || function.parameters.empty());
  });
  if (!callee)
    return {};
  body.spend(callee->cost);
  return fmt::format("{}({})", callee->name, arguments(body, site, *callee));
}

std::string constructorArguments(Body& body, Site site) {
  if (site.type->form == Class::Aggregate)
    return aggregateList(body, site, true);
  return body.random.percent(80) ? "(" + taggedArguments(body, site) + ")"
                                 : bracedArguments(body, site);
}

std::string bracedArguments(Body& body, Site site) {
  return site.type->form == Class::Aggregate ? aggregateList(body, site, false)
                                             : "{" + taggedArguments(body, site) + "}";
}

Expression conditional(Body& body, Site site, ExpressionMaker make) {
  const std::string test = condition(body, site.operand(3));
  const std::string first = make(body, site.operand(2));
  const std::string second = make(body, site.operand(2));
  return fmt::format("({} ? {} : {})", test, first, second);
}

Expression conditionalThrow(Body& body, Site site, ExpressionMaker make) {

  const std::string test = condition(body, site.operand(3));
  std::string first = make(body, site.operand(2));
  std::string second = throwExpression(body, site);
  if (body.random.percent(50))
    first.swap(second);
  return fmt::format("({} ? {} : {})", test, first, second);
}

Expression comma(Body& body, Site site, ExpressionMaker make) {
  const std::string first = effect(body, site.operand(2));
  const std::string second = make(body, site.operand(2));
  return fmt::format("({}, {})", first, second);
}

} // namespace unwindle::random
