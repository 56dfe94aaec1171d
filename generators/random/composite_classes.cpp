// Classes whose special functions are defined in the file, for the inliner to rework.

#include "generators/random/classes.h"
#include "generators/random/statements.h"

#include <algorithm>
#include <fmt/format.h>

namespace unwindle::random {
namespace {

constexpr unsigned memberFunctionAllowance = Class::virtualCallCost;

bool hasVariant(const Class& type) {
  return std::ranges::any_of(type.members,
                             [](const Member& each) { return !each.variant.empty(); });
}

/// Every base that a constructor must initialise.
std::vector<const Class*> initialisedBases(const Class& type) {
  std::vector<const Class*> bases = type.virtualBases();
  std::ranges::copy_if(type.bases, back_inserter(bases),
                       [](const Class* base) { return !base->isVirtualBase; });
  return bases;
}

/// One member function under construction.
class Method {
public:
  Method(Unit& unit, const Class& type)
      : body(unit, {Type::Void}, memberFunctionAllowance, 1), type(type) {}

  void bringIntoScope(const Member& member) {
    if (member.variant.empty())
      body.add({member.name, member.type, true});
  }

  void open(const std::string& header, const std::vector<std::string>& initialisers = {}) {
    isTry = body.unit.uses(Feature::FunctionTryBlocks, 45);
    body.setting = Body::Setting::Statements;
    body.code.openPart(fmt::format(
        "{}{}{}{}", header, isTry ? " try" : "",
        initialisers.empty() ? "" : "\n      : ", fmt::join(initialisers, ",\n        ")));
    if (type.isPolymorphic)
      body.add({.text = "act",
                .type = {Type::Callable},
                .result = {Type::Number},
                .cost = Class::virtualCallCost});
  }

  /// By the time that a handler runs, the members are gone.
  void close(bool handlerReturns) {
    if (isTry) {
      body.variables.clear();
      functionHandler(body, handlerReturns);
    }
    body.code.close();
  }

  Body body;

private:
  const Class& type;
  bool isTry = false;
};

class Composer {
public:
  explicit Composer(Unit& unit)
      : unit(unit), random(unit.random),
        type{.name = fmt::format("C{}", unit.classes.size()), .form = Class::Composite} {}

  const Class& compose() {
    type.isTemplate = unit.uses(Feature::Templates, 50);
    for (unsigned bases =
             random.pick({0U, 0U, 1U, 1U, 2U}) + (unit.uses(Feature::VirtualBases, 50) ? 1 : 0);
         bases > 0; --bases)
      addBase(unit, type);
    // A template's own allocation functions would need definitions.
    type.isTemplate &= std::ranges::all_of(
        type.bases, [](const Class* base) { return base->allocation == Allocation::Global; });
    const bool inherits = type.bases.size() == 1 && type.virtualBases().empty() &&
                          mayInherit(*type.bases[0]) &&
                          unit.uses(Feature::InheritedConstructors, 70);
    chooseMembers(inherits);
    type.isPolymorphic |= unit.uses(Feature::VirtualFunctions, 60);
    const bool hasDestructor = chooseDestructor();
    if (inherits)
      inheritConstructors();
    else
      defineConstructors();
    if (type.isPolymorphic)
      defineVirtualFunction();
    if (hasDestructor)
      defineDestructor();
    return define(unit, std::move(type), text);
  }

private:
  /// For Microsoft's ABI, the oracle does not say who destroys an inherited constructor's
  /// parameter.
  bool mayInherit(const Class& base) const {
    return !unit.options.structured ||
           std::ranges::none_of(base.constructors, [](const Signature& each) {
             return std::ranges::count(each.parameters, Type::Object, &Type::kind) != 0;
           });
  }

  void chooseMembers(bool needDefaults) {
    for (unsigned count = random.between(type.bases.empty() && random.percent(70) ? 1 : 0, 2);
         count > 0; --count) {
      Member& member = addMember(unit, type);
      const Class& part = *member.type.target;
      if (!needDefaults && member.type.kind == Type::Object &&
          unit.uses(Feature::Unions, part.form == Class::Composite ? 85 : 40))
        member.variant =
            part.isTemplate ? fmt::format("{}<{}>", part.ownName(), unit.tag()) : part.name;
      else if (needDefaults || unit.uses(Feature::DefaultMembers, 50))
        defaultsCost += addDefaultInitialiser(unit, member, true);
    }
  }

  bool chooseDestructor() {
    if (!type.hasVirtualDestructor && type.isPolymorphic && random.percent(70)) {
      type.hasVirtualDestructor = true;
      type.mustEndQuietly |= !type.destructorThrows;
    }
    if (!type.hasVirtualDestructor && !hasVariant(type) && random.percent(30))
      return false;
    type.destructorThrows |= !type.mustEndQuietly && unit.uses(Feature::ThrowingDestructors, 20);
    return true;
  }

  void inheritConstructors() {
    const Class& base = *type.bases[0];
    type.constructors = base.constructors;
    type.converts = base.converts;
    type.cost = base.cost + defaultsCost;
    text += fmt::format("  using {0}::{0};\n", base.name);
  }

  void defineConstructors() {
    chooseConstructors(unit, type, random.between(unit.has(Feature::Delegation) ? 2 : 1, 2));
    for (const Signature& constructor : type.constructors)
      defineTaggedConstructor(constructor);
    const bool hasArray = std::ranges::any_of(
        type.members, [](const Member& each) { return each.type.kind == Type::Array; });
    if (const unsigned form = random.below(3); hasVariant(type) || (form == 0 && !hasArray))
      defineCopyConstructor();
    else if (form == 1)
      text +=
          fmt::format("  {0}(const {0}&) = default;\n  {0}({0}&&) = default;\n", type.ownName());
  }

  Site quietSite() { return {.size = random.between(0, 2), .quietTemporaries = true}; }

  std::vector<std::string> partInitialisers(Method& method) {
    Body& body = method.body;
    std::vector<std::string> initialisers;
    // A base never starts from a prvalue of its own type, where elision is disputed.
    for (const Class* base : initialisedBases(type))
      initialisers.push_back(base->name + constructorArguments(body, quietSite().of(*base)));
    initialisers.emplace_back("value(tag)");
    body.spend(defaultsCost);
    for (const Member& member : type.members) {
      const Site site = quietSite().of(*member.type.target);
      const bool isCopied = member.variant.empty() && random.percent(35);
      if (member.initialiser.empty() || random.percent(35))
        initialisers.push_back(member.name + (member.type.kind == Type::Array
                                                  ? valueOf(body, site, member.type)
                                              : isCopied ? "(" + object(body, site) + ")"
                                                         : constructorArguments(body, site)));
      method.bringIntoScope(member);
    }
    return initialisers;
  }

  void defineTaggedConstructor(const Signature& signature) {
    Method method(unit, type);
    Body& body = method.body;
    body.setting = Body::Setting::MemberInitialiser;
    const std::string parameters = body.addParameters(signature.parameters);
    std::vector<std::string> initialisers;
    if (!parameters.empty() && unit.uses(Feature::Delegation, 75)) {
      body.spend(type.cost);
      initialisers = {fmt::format("{}(({}, tag))", type.ownName(), effect(body, quietSite()))};
    } else {
      initialisers = partInitialisers(method);
    }
    finishConstructor(method,
                      fmt::format("{}{}(int tag{}{})", type.converts ? "" : "explicit ",
                                  type.ownName(), parameters.empty() ? "" : ", ", parameters),
                      initialisers);
  }

  void defineCopyConstructor() {
    Method method(unit, type);
    std::vector<std::string> initialisers;
    for (const Class* base : initialisedBases(type)) {
      method.body.spend(base->cost);
      initialisers.push_back(fmt::format("{0}(static_cast<const {0}&>(other))", base->name));
    }
    initialisers.emplace_back("value(other.value)");
    for (const Member& member : type.members) {
      method.body.spend(member.type.target->cost);
      initialisers.push_back(member.type.kind == Type::Array
                                 ? fmt::format("{0}{{other.{0}[0], other.{0}[1]}}", member.name)
                                 : fmt::format("{0}(other.{0})", member.name));
      method.bringIntoScope(member);
    }
    finishConstructor(method, fmt::format("{0}(const {0}& other)", type.ownName()), initialisers);
  }

  void finishConstructor(Method& method, const std::string& header,
                         const std::vector<std::string>& initialisers) {
    method.open(header, initialisers);
    statements(method.body, {random.pick({0U, 1U, 1U, 2U})});
    method.close(false);
    text += method.body.code.text();
    type.cost = std::max(type.cost, method.body.cost());
  }

  void defineVirtualFunction() {
    Body body(unit, {Type::Number}, memberFunctionAllowance, 1);
    body.code.openPart("virtual unsigned act(int tag) const");
    note(body, "unsigned(tag + value)");
    statements(body, {random.between(0, 2)});
    returnStatement(body);
    body.code.close();
    text += body.code.text();
  }

  void defineDestructor() {
    Method method(unit, type);
    Body& body = method.body;
    for (const Member& member : type.members)
      method.bringIntoScope(member);
    method.open(fmt::format("{}~{}(){}", type.hasVirtualDestructor ? "virtual " : "",
                            type.ownName(), destructorSpecifier(type)));
    note(body, "unsigned(value)");
    // Leaving a variant member alone is defined.
    for (const Member& member : type.members)
      if (!member.variant.empty() && random.percent(60))
        body.code.statement(fmt::format("{}.~{}()", member.name, member.type.target->ownName()));
    const StatementContext place{random.between(1, 2)};
    if (type.destructorThrows)
      statements(body, place);
    else if (random.percent(35))
      sealedStatements(body, place);
    method.close(random.percent(70));
    text += body.code.text();
    type.cost += body.cost();
  }

  Unit& unit;
  Random& random;
  Class type;
  std::string text;
  unsigned defaultsCost = 0;
};

} // namespace

const Class& inventCompositeClass(Unit& unit) { return Composer(unit).compose(); }

} // namespace unwindle::random
