#include "generators/random/classes.h"

#include "generators/random/expressions.h"

#include <algorithm>
#include <fmt/format.h>

namespace unwindle::random {
namespace {

constexpr unsigned costliestPart = 12;
constexpr unsigned initialiserAllowance = 12;
constexpr std::string_view sizeType = "decltype(sizeof 0)";

bool canCombine(const Class& type, const Class& part, bool asBase) {
  const bool mustEndQuietly = type.mustEndQuietly || (asBase && part.mustEndQuietly);
  // A mem-initialiser may not bind a reference to a temporary.
  return part.cost <= costliestPart && (type.form == Class::Aggregate || !part.holdsReferences) &&
         !(mustEndQuietly && (type.destructorThrows || part.destructorThrows));
}

bool canDerive(const Class& type, const Class& base) {
  if (base.form == Class::Aggregate || !canCombine(type, base, true))
    return false;
  if (type.form != Class::Composite)
    return base.form == Class::Traced && !base.isVirtualBase &&
           (type.form == Class::Traced || base.converts);
  return std::ranges::none_of(
      type.bases, [&](const Class* other) { return other == &base || other->overlaps(base); });
}

/// Operators inherited from two bases would be ambiguous, so such a class declares its own.
std::string allocationFunctions(Unit& unit, Class& type) {
  Random& random = unit.random;
  const bool inherits = std::ranges::any_of(
      type.bases, [](const Class* base) { return base->allocation != Allocation::Global; });
  if (!inherits && (type.isTemplate || !unit.uses(Feature::New, 55)))
    return "";
  type.allocation = random.percent(40) ? Allocation::OwnOrNull : Allocation::Own;
  type.hasPlacementForm = unit.uses(Feature::PlacementNew, 70);
  const bool destroys = !type.destructorThrows && !type.isPolymorphic && !type.isTemplate &&
                        unit.uses(Feature::DestroyingDelete, 60);
  const std::string size = !destroys && random.percent(20) ? fmt::format(", {}", sizeType) : "";
  std::string text;
  for (const std::string_view form : {"", "[]"}) {
    if (!form.empty() && !unit.has(Feature::ArrayNew))
      break;
    const auto declarePair = [&](std::string_view more, std::string_view moreToDelete) {
      text += fmt::format("  static void* operator new{}({}{}){};\n", form, sizeType, more,
                          type.allocation == Allocation::OwnOrNull ? " noexcept" : "");
      text +=
          fmt::format("  static void operator delete{}(void*{}) noexcept;\n", form, moreToDelete);
    };
    declarePair("", size);
    // A placement `delete` that does not match is not called.
    if (type.hasPlacementForm)
      declarePair(", int", random.percent(85) ? ", int" : ", char");
  }
  if (destroys)
    text += fmt::format("  static void operator delete({0}* p, std::destroying_delete_t) {{\n"
                        "    note({1}, 0u);\n    p->~{0}();\n"
                        "    operator delete(static_cast<void*>(p));\n  }}\n",
                        type.name, unit.tag());
  return text;
}

std::string headOf(Unit& unit, const Class& type) {
  const bool isMoved = type.form == Class::Traced && type.bases.empty() && !type.destructorThrows &&
                       unit.uses(Feature::TrivialAbi, 60);
  std::string text = fmt::format("{}struct {}{}", type.isTemplate ? "template <int> " : "",
                                 isMoved ? "[[clang::trivial_abi]] " : "", type.ownName());
  for (const Class* base : type.bases)
    text += fmt::format("{} {}{}", base == type.bases.front() ? " :" : ",",
                        base->isVirtualBase ? "virtual " : "", base->name);
  return text;
}

std::string tupleTraits(const Class& type) {
  return fmt::format(
      "template <> struct std::tuple_size<{0}> {{ static constexpr int value = 2; }};\n"
      "template <{2} I> struct std::tuple_element<I, {0}> {{ using type = {1}; }};\n",
      type.name, type.tupleElement->name, sizeType);
}

} // namespace

const char* perhapsNoexcept(Random& random, unsigned chance) {
  return random.percent(chance) ? " noexcept" : "";
}

const char* destructorSpecifier(const Class& type) {
  return type.destructorThrows ? " noexcept(false)" : "";
}

void chooseConstructors(Unit& unit, Class& type, unsigned count) {
  type.converts = unit.uses(Feature::Conversions, 70);
  for (unsigned arity = 0; arity < count; ++arity) {
    Signature& constructor = type.constructors.emplace_back(Signature{type.name});
    while (constructor.parameters.size() < arity)
      constructor.parameters.push_back(unit.randomValueType());
  }
}

void addBase(Unit& unit, Class& type) {
  const Class* base =
      unit.random.pickIf(unit.classes, [&](const Class& each) { return canDerive(type, each); });
  if (!base)
    return;
  type.bases.push_back(base);
  type.mustEndQuietly |= base->mustEndQuietly;
  type.destructorThrows |= base->destructorThrows;
  type.isPolymorphic |= base->isPolymorphic;
  type.hasVirtualDestructor |= base->hasVirtualDestructor;
}

Member& addMember(Unit& unit, Class& type) {
  const auto fits = [&](const Class& each) { return canCombine(type, each, false); };
  // The traced classes are many, so members with definitions of their own would be rare.
  const Class* part = unit.random.pickIf(
      unit.classes, [&](const Class& each) { return each.form == Class::Composite && fits(each); });
  if (!part || unit.random.percent(55))
    part = unit.random.pickIf(unit.classes, fits);
  type.destructorThrows |= part->destructorThrows;
  type.holdsReferences |= part->holdsReferences;
  type.refersToThrowers |= part->refersToThrowers;
  const bool isArray = part->form == Class::Traced && unit.uses(Feature::Arrays, 30);
  return type.members.emplace_back(fmt::format("m{}", type.members.size()),
                                   isArray ? Type{Type::Array, part, 2} : Type{Type::Object, part});
}

unsigned addDefaultInitialiser(Unit& unit, Member& member, bool hasTemporaries) {
  Body body(unit, {Type::Void}, initialiserAllowance);
  body.setting = Body::Setting::MemberInitialiser;
  const Site site{.size = hasTemporaries ? unit.random.between(0, 3) : 0,
                  .quietTemporaries = true,
                  .extends = true};
  member.initialiser = " = " + valueOf(body, site, member.type);
  return body.cost();
}

const Class& define(Unit& unit, Class type, const std::string& functions) {
  // An inherited constructor does not set it.
  std::string text = headOf(unit, type) + " {\n  int value" +
                     (type.form == Class::Composite ? " = " + unit.tag() : "") + ";\n";
  for (const Member& member : type.members)
    text += member.variant.empty()
                ? fmt::format("  {}{};\n", member.type.declare(member.name), member.initialiser)
                : fmt::format("  union {{ {} {}; }};\n", member.variant, member.name);
  text += functions;
  text += fmt::format("  explicit operator bool() const{}{}\n", perhapsNoexcept(unit.random, 50),
                      type.isTemplate ? " { return pick(value); }" : ";");
  text += allocationFunctions(unit, type);
  type.isRange = unit.uses(Feature::RangeFor, 50);
  if (type.isRange)
    text += "  const int* begin() const { return &value; }\n"
            "  const int* end() const { return &value + 1; }\n";
  if (type.tupleElement)
    text += fmt::format("  template <int I> {0} get() const {{ return {0}({1} + I); }}\n",
                        type.tupleElement->name, unit.tag());
  text += "};\n";
  if (type.isTemplate)
    text += fmt::format("using {} = {}<0>;\n", type.name, type.ownName());
  unit.text += text + (type.tupleElement ? tupleTraits(type) : "") + "\n";
  return unit.classes.emplace_back(std::move(type));
}

} // namespace unwindle::random
