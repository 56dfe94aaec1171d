#include "generators/classes.h"

#include "generators/statements.h"

#include <algorithm>
#include <fmt/format.h>

namespace unwindle::generators {
namespace {

constexpr unsigned costliestPart = 12;
constexpr unsigned memberFunctionAllowance = 6;

const char* perhapsNoexcept(Random& random, unsigned chance) {
  return random.percent(chance) ? " noexcept" : "";
}

const char* destructorSpecifier(const Class& type) {
  return type.destructorThrows ? " noexcept(false)" : "";
}

/// Each has a different number of parameters, so no call is ambiguous.
void chooseConstructors(Unit& unit, Class& type, unsigned count) {
  for (unsigned arity = 0; arity < count; ++arity) {
    Signature& constructor = type.constructors.emplace_back(Signature{type.name});
    while (constructor.parameters.size() < arity)
      constructor.parameters.push_back(unit.randomValueType());
  }
}

/// Operators inherited from two bases would be ambiguous, so such a class declares its own.
void chooseAllocation(Random& random, Class& type) {
  const bool inherits = std::ranges::any_of(
      type.bases, [](const Class* base) { return base->allocation != Allocation::Global; });
  if (inherits || random.percent(50))
    type.allocation = random.percent(40) ? Allocation::OwnOrNull : Allocation::Own;
}

const Class& define(Unit& unit, Class type, const std::string& specialMembers) {
  std::string& text = unit.text;
  text += "struct " + type.name;
  for (const Class* base : type.bases)
    text += (base == type.bases.front() ? " : " : ", ") + base->name;
  text += " {\n  int value;\n";
  for (const Member& member : type.members)
    text += fmt::format("  {} {};\n", member.type->name, member.name);
  text += specialMembers;
  text += fmt::format("  explicit operator bool() const{};\n", perhapsNoexcept(unit.random, 50));
  if (type.allocation != Allocation::Global)
    text += fmt::format("  static void* operator new(decltype(sizeof 0)){};\n"
                        "  static void operator delete(void*) noexcept;\n",
                        type.allocation == Allocation::OwnOrNull ? " noexcept" : "");
  text += "};\n\n";
  return unit.classes.emplace_back(std::move(type));
}

/// A class that can be caught must not gain a destructor that throws.
bool canCombine(const Class& type, const Class& part, bool asBase) {
  const bool catchable = type.catchable || (asBase && part.catchable);
  return part.cost <= costliestPart &&
         !(catchable && (type.destructorThrows || part.destructorThrows));
}

void addBase(Unit& unit, Class& type) {
  const Class* base = unit.random.pickIf(unit.classes, [&](const Class& each) {
    return canCombine(type, each, true) &&
           std::ranges::none_of(
               type.bases, [&](const Class* other) { return other->sharesAncestorWith(each); });
  });
  if (!base)
    return;
  type.bases.push_back(base);
  type.catchable |= base->catchable;
  type.destructorThrows |= base->destructorThrows;
}

void addMember(Unit& unit, Class& type) {
  const Class* member = unit.random.pickIf(
      unit.classes, [&](const Class& each) { return canCombine(type, each, false); });
  type.members.push_back({fmt::format("m{}", type.members.size()), member});
  type.destructorThrows |= member->destructorThrows;
}

void inventTracedClass(Unit& unit, bool destructorThrows, bool catchable) {
  Random& random = unit.random;
  Class type{.name = fmt::format("T{}", unit.classes.size()),
             .traced = true,
             .destructorThrows = destructorThrows,
             .catchable = catchable};
  if (random.percent(catchable ? 60 : 15))
    addBase(unit, type);
  chooseAllocation(random, type);
  chooseConstructors(unit, type, random.between(2, 3));

  std::string text;
  for (const Signature& constructor : type.constructors)
    text += fmt::format("  explicit {}({}){};\n", type.name, parameterTypes(constructor),
                        perhapsNoexcept(random, 25));
  // A copy into a handler's parameter that throws is a terminate.
  text += fmt::format("  {0}(const {0}&){1};\n", type.name,
                      perhapsNoexcept(random, type.catchable ? 70 : 25));
  if (random.percent(75))
    text += fmt::format("  {0}({0}&&){1};\n", type.name, perhapsNoexcept(random, 60));
  text += fmt::format("  ~{}(){};\n", type.name, destructorSpecifier(type));
  define(unit, std::move(type), text);
}

/// The text of a member function, and roughly the most events in it.
struct Definition {
  std::string text;
  unsigned cost = 0;
};

Body memberFunction(Unit& unit) { return {unit, {Type::Void}, memberFunctionAllowance, 1}; }

void addOwnMember(Body& body, const Member& member) {
  body.add({member.name, {Type::Object, member.type}, true});
}

Definition finishConstructor(Body& body, const std::string& header,
                             const std::vector<std::string>& initialisers) {
  body.code.openPart(fmt::format("{}\n      : {}", header, fmt::join(initialisers, ",\n        ")));
  statements(body, {body.random.pick({0U, 1U, 1U, 2U})});
  body.code.close();
  return {body.code.text(), body.cost()};
}

Definition taggedConstructor(Unit& unit, const Class& type, const Signature& signature) {
  Body body = memberFunction(unit);
  const std::string parameters = body.addParameters(signature.parameters);
  const auto siteOf = [&](const Class& part) {
    return Site{.size = unit.random.between(0, 2), .type = &part, .quietTemporaries = true};
  };
  std::vector<std::string> initialisers;
  initialisers.reserve(type.bases.size() + 1 + type.members.size());
  // A base never starts from a prvalue of its own type, where elision is disputed.
  for (const Class* base : type.bases)
    initialisers.push_back(base->name + constructorArguments(body, siteOf(*base)));
  initialisers.emplace_back("value(tag)");
  for (const Member& member : type.members) {
    const Site site = siteOf(*member.type);
    initialisers.push_back(member.name + (unit.random.percent(65)
                                              ? constructorArguments(body, site)
                                              : "(" + object(body, site) + ")"));
    addOwnMember(body, member);
  }
  const std::string header = fmt::format("explicit {}(int tag{}{})", type.name,
                                         parameters.empty() ? "" : ", ", parameters);
  return finishConstructor(body, header, initialisers);
}

Definition copyConstructor(Unit& unit, const Class& type) {
  Body body = memberFunction(unit);
  std::vector<std::string> initialisers;
  for (const Class* base : type.bases) {
    body.spend(base->cost);
    initialisers.push_back(base->name + "(other)");
  }
  initialisers.emplace_back("value(other.value)");
  for (const Member& member : type.members) {
    body.spend(member.type->cost);
    initialisers.push_back(fmt::format("{0}(other.{0})", member.name));
    addOwnMember(body, member);
  }
  return finishConstructor(body, fmt::format("{0}(const {0}& other)", type.name), initialisers);
}

Definition copyOperations(Unit& unit, const Class& type) {
  switch (unit.random.below(3)) {
  case 0: return copyConstructor(unit, type);
  case 1:
    return {fmt::format("  {0}(const {0}&) = default;\n  {0}({0}&&) = default;\n", type.name)};
  default: return {};
  }
}

Definition destructor(Unit& unit, const Class& type) {
  Body body = memberFunction(unit);
  for (const Member& member : type.members)
    addOwnMember(body, member);
  body.code.openPart(fmt::format("~{}(){}", type.name, destructorSpecifier(type)));
  note(body, "unsigned(value)");
  const Place place{unit.random.between(1, 2)};
  if (type.destructorThrows)
    statements(body, place);
  else if (unit.random.percent(35))
    sealedStatements(body, place);
  body.code.close();
  return {body.code.text(), body.cost()};
}

} // namespace

void inventTracedClasses(Unit& unit) {
  inventTracedClass(unit, false, true);
  inventTracedClass(unit, unit.destructorsMayThrow(), false);
  for (unsigned more = unit.random.between(1, 3); more > 0; --more) {
    const bool destructorThrows = unit.destructorsMayThrow() && unit.random.percent(20);
    inventTracedClass(unit, destructorThrows, !destructorThrows && unit.random.percent(60));
  }
}

const Class& inventCompositeClass(Unit& unit) {
  Random& random = unit.random;
  Class type{.name = fmt::format("C{}", unit.classes.size())};
  for (unsigned bases = random.pick({0U, 0U, 1U, 1U, 2U}); bases > 0; --bases)
    addBase(unit, type);
  for (unsigned members = random.between(type.bases.empty() ? 1 : 0, 2); members > 0; --members)
    addMember(unit, type);
  const bool hasDestructor = random.percent(70);
  if (hasDestructor && unit.destructorsMayThrow() && !type.catchable && random.percent(20))
    type.destructorThrows = true;
  chooseAllocation(random, type);
  chooseConstructors(unit, type, random.between(1, 2));

  std::string text;
  const auto addConstructor = [&](const Definition& definition) {
    text += definition.text;
    type.cost = std::max(type.cost, definition.cost);
  };
  for (const Signature& constructor : type.constructors)
    addConstructor(taggedConstructor(unit, type, constructor));
  addConstructor(copyOperations(unit, type));
  if (hasDestructor) {
    const Definition definition = destructor(unit, type);
    text += definition.text;
    type.cost += definition.cost;
  }
  return define(unit, std::move(type), text);
}

} // namespace unwindle::generators
