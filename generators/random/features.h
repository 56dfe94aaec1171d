#pragma once

// The parts of the language that a random case may do without. Each case draws its own subset,
// since a bug that needs three features is rare in a file that has fifty.

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>

namespace unwindle::random {

enum class Feature : uint8_t {
  Loops,
  Switch,
  Goto,
  Handlers,
  Throws,
  Conditionals,
  References,
  New,
  ThrowingDestructors,
  LiveValues,
  Conversions,
  Aggregates,
  ReferenceMembers,
  DefaultMembers,
  DisputedLifetimes,
  Designators,
  ParenthesisedAggregates,
  Arrays,
  ArrayNew,
  BadArrayLengths,

  InitializerLists,
  DefaultArguments,
  Lambdas,
  Bindings,
  TupleBindings,
  Unions,
  RangeFor,
  RangeTemporaries,
  Statics,
  ThreadLocals,
  Globals,
  Consteval,
  PlacementNew,
  DestroyingDelete,
  VirtualBases,
  VirtualFunctions,
  Delegation,
  InheritedConstructors,
  FunctionTryBlocks,
  Templates,
  IndirectCalls,
  MemberPointers,
  TrivialAbi,
  ThrownPointers,
  ExceptionLibrary,
  Elvis,
  CleanupAttribute,
  StatementExpressions,
  IndirectGoto,
  Coroutines,
  Guards,
};

class Features {
public:
  constexpr Features(std::initializer_list<Feature> members = {}) {
    for (Feature member : members)
      bits |= uint64_t{1} << static_cast<unsigned>(member);
  }
  static Features all();

  constexpr bool has(Feature feature) const { return hasAll({feature}); }
  constexpr bool hasAll(Features other) const { return (other.bits & ~bits) == 0; }
  constexpr bool hasAny(Features other) const { return (other.bits & bits) != 0; }
  constexpr void add(Features other) { bits |= other.bits; }
  constexpr void remove(Features other) { bits &= ~other.bits; }
  auto operator<=>(const Features&) const = default;

private:
  uint64_t bits = 0;
};

struct FeatureInfo {
  Feature feature;
  std::string_view name;
  unsigned percent; ///< Of cases that draw it, on average. With 0 it must be asked for.
  Features needs = {};
  std::string_view standard = {}; ///< As `-std=` takes it, if that is later than C++17.
  /// C++ that only a compiler with the feature accepts. Empty if all have it.
  std::string_view probe = {};
};

std::span<const FeatureInfo> allFeatures();

Features withNeeds(Features features);

/// Reads names, or "all", with commas between. Throws `InputError` for any other word.
Features parseFeatures(std::string_view names);
std::string printFeatures(Features features);

} // namespace unwindle::random
