// Aggregates and arrays, and the lists that initialise them.

#include "generators/random/classes.h"
#include "generators/random/coroutines.h"
#include "generators/random/expressions.h"

#include <fmt/format.h>
#include <llvm/Support/SaveAndRestore.h>

namespace unwindle::random {
namespace {

void addReference(Unit& unit, Class& type) {
  const Class* target = unit.random.pickIf(
      unit.classes, [](const Class& each) { return each.form == Class::Traced; });
  type.holdsReferences = true;
  type.refersToThrowers |= target->destructorThrows;
  type.members.push_back({fmt::format("m{}", type.members.size()), {Type::Reference, target}});
}

bool mayOmit(const Member& member) {
  return !member.initialiser.empty() || !member.type.target ||
         (member.type.kind != Type::Reference && member.type.target->hasDefaultConstructor);
}

std::string joined(const std::vector<std::string>& items) {
  return fmt::format("{}", fmt::join(items, ", "));
}

} // namespace

const Class& inventAggregate(Unit& unit) {
  Random& random = unit.random;
  Class type{.name = fmt::format("A{}", unit.classes.size()), .form = Class::Aggregate, .cost = 0};
  if (random.percent(15))
    addBase(unit, type);
  for (unsigned count = random.between(2, 3); count > 0; --count) {
    if (unit.uses(Feature::ReferenceMembers, 40))
      addReference(unit, type);
    else if (random.percent(85))
      addMember(unit, type);
    else
      type.members.push_back({fmt::format("m{}", type.members.size()), {Type::Number}});
    Member& member = type.members.back();
    if (unit.uses(Feature::DefaultMembers, count == 1 ? 75 : 35))
      type.cost += addDefaultInitialiser(unit, member, unit.has(Feature::DisputedLifetimes));
    else if (member.type.target)
      type.cost += member.type.target->cost * std::max(member.type.length, 1U);
  }
  std::string functions;
  if (random.percent(25))
    functions = fmt::format("  ~{}(){} {{ note({}, unsigned(value)); }}\n", type.name,
                            destructorSpecifier(type), unit.tag());
  type.cost = std::max(type.cost, Class::tracedCost);
  return define(unit, std::move(type), functions);
}

std::string aggregateList(Body& body, Site site, bool mayUseParentheses) {
  const llvm::SaveAndRestore outside(body.mayAwait, mayAwaitInList(body));
  Unit& unit = body.unit;
  const Class& type = *site.type;
  const bool isDesignated = type.bases.empty() && unit.uses(Feature::Designators, 50);
  std::vector<std::string> items;
  items.reserve(type.bases.size() + 1 + type.members.size());
  for (const Class* base : type.bases)
    items.push_back(bracedArguments(body, site.operand(3).of(*base)));
  items.push_back((isDesignated ? ".value = " : "") + unit.tag());

  size_t written = type.members.size();
  while (written > 0 && mayOmit(type.members[written - 1]) &&
         body.random.percent(type.members[written - 1].initialiser.empty() ? 20 : 65))
    --written;
  for (size_t index = 0; index < type.members.size(); ++index) {
    const Member& member = type.members[index];
    if (index >= written || (isDesignated && mayOmit(member) && body.random.percent(30)))
      body.spend(type.cost / type.members.size());
    else
      items.push_back((isDesignated ? "." + member.name + " = " : "") +
                      valueOf(body, site.operand(2), member.type));
  }
  // In a template, Clang 22 refuses an array in parentheses, and gives a list there no type. The
  // oracle could read neither.
  const bool hasList =
      unit.has(Feature::Templates) &&
      std::ranges::any_of(items, [](const std::string& item) { return item.starts_with('{'); });
  const bool hasArray = std::ranges::any_of(
      type.members, [](const Member& each) { return each.type.kind == Type::Array; });
  const bool isParenthesised = mayUseParentheses && !isDesignated && type.bases.empty() &&
                               !hasArray && !hasList &&
                               unit.uses(Feature::ParenthesisedAggregates, 50);
  return isParenthesised ? "(" + joined(items) + ")" : "{" + joined(items) + "}";
}

std::string elementList(Body& body, Site site, unsigned length, bool mayOmitSome) {
  const llvm::SaveAndRestore outside(body.mayAwait, mayAwaitInList(body));
  unsigned written = length;
  if (mayOmitSome && site.type->hasDefaultConstructor && body.random.percent(40))
    written = body.random.below(length);
  body.spend((length - written) * site.type->cost);
  std::vector<std::string> items;
  while (items.size() < written)
    items.push_back(valueOf(body, site.operand(2), {Type::Object, site.type}));
  return "{" + joined(items) + "}";
}

} // namespace unwindle::random
