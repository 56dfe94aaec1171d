#include "generators/random/features.h"

#include "generators/random/random.h"
#include "generators/random/random_case.h"
#include "oracle/input_error.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace unwindle::random {
namespace {

using enum Feature;

// A feature comes after those that it needs.
constexpr FeatureInfo table[] = {
    {Guards, "guards", 35},
    // Neither a proof nor the reference lowering takes them, so only a campaign adds them unasked.
    {Coroutines, "coroutines", 0, {}, "c++20", "#include <coroutine>\nstd::suspend_never never;"},
    {Loops, "loops", 65},
    {Switch, "switch", 50},
    {Goto, "goto", 60},
    {Handlers, "handlers", 80},
    {Throws, "throws", 65},
    {Conditionals, "conditionals", 80},
    {References, "references", 70},
    {New, "new", 55},
    {ThrowingDestructors, "throwing-destructors", 50},
    {LiveValues, "live-values", 30},
    {Conversions, "conversions", 55},
    {Aggregates, "aggregates", 55},
    {ReferenceMembers, "reference-members", 25, {Aggregates}},
    {DefaultMembers, "default-members", 35},
    // Compilers end these temporaries at different times, which leaves a result unsettled.
    {DisputedLifetimes, "disputed-lifetimes", 4, {ReferenceMembers, DefaultMembers}},
    {Designators,
     "designators",
     12,
     {Aggregates},
     "c++20",
     "static_assert(__cpp_designated_initializers > 0);"},
    {ParenthesisedAggregates,
     "parenthesised-aggregates",
     12,
     {Aggregates},
     "c++20",
     "static_assert(__cpp_aggregate_paren_init > 0);"},
    {Arrays, "arrays", 40},
    {ArrayNew, "array-new", 25, {New}},
    {BadArrayLengths,
     "bad-array-lengths",
     8,
     {ArrayNew, Throws},
     {},
     "#include <new>\nstd::bad_array_new_length e;"},
    {InitializerLists, "initializer-lists", 20},
    {DefaultArguments, "default-arguments", 30},
    {Lambdas, "lambdas", 35},
    {Bindings, "bindings", 20},
    {TupleBindings, "tuple-bindings", 6, {Bindings}},
    {Unions, "unions", 22},
    {RangeFor, "range-for", 25, {Loops}},
    {RangeTemporaries,
     "range-temporaries",
     10,
     {RangeFor},
     "c++2b",
     "static_assert(__cpp_range_based_for >= 202211L);"},
    {Statics, "statics", 15},
    {ThreadLocals, "thread-locals", 2, {Statics}},
    {Globals, "globals", 4},
    {Consteval,
     "consteval",
     12,
     {},
     "c++20",
     "consteval int f() { return 1; } static_assert(f() == 1);"},
    {PlacementNew, "placement-new", 18, {New}},
    {DestroyingDelete,
     "destroying-delete",
     8,
     {New},
     "c++20",
     "static_assert(__cpp_impl_destroying_delete > 0);"},
    {VirtualBases, "virtual-bases", 20},
    {VirtualFunctions, "virtual-functions", 20},
    {Delegation, "delegation", 25},
    {InheritedConstructors, "inherited-constructors", 20},
    {FunctionTryBlocks, "function-try-blocks", 20, {Handlers}},
    {Templates, "templates", 30},
    {IndirectCalls, "indirect-calls", 15},
    {MemberPointers, "member-pointers", 12},
    {TrivialAbi,
     "trivial-abi",
     15,
     {},
     {},
     "#if !__has_cpp_attribute(clang::trivial_abi)\n#error\n#endif"},
    {ThrownPointers, "thrown-pointers", 10, {Throws}},
    {ExceptionLibrary,
     "exception-library",
     10,
     {Handlers},
     {},
     "#include <exception>\nstd::exception_ptr p = std::current_exception();"},
    {Elvis, "elvis", 10, {Conditionals}},
    // No difference under these is firm, so they would mostly add unsettled results.
    {CleanupAttribute, "cleanup-attribute", 0},
    {StatementExpressions, "statement-expressions", 0},
    {IndirectGoto, "indirect-goto", 0, {Goto}},
};

} // namespace

std::span<const FeatureInfo> allFeatures() { return table; }

Features Features::all() {
  Features every;
  for (const FeatureInfo& info : table)
    every.add({info.feature});
  return every;
}

Features withNeeds(Features features) {
  for (const FeatureInfo& info : llvm::reverse(table))
    if (features.has(info.feature))
      features.add(info.needs);
  return features;
}

Features parseFeatures(std::string_view names) {
  Features named;
  for (llvm::StringRef word : llvm::split(names, ',')) {
    std::string_view name = word.trim();
    if (const auto* info = std::ranges::find(table, name, &FeatureInfo::name);
        info != std::end(table))
      named.add({info->feature});
    else if (name == "all")
      named = Features::all();
    else if (!name.empty())
      throw InputError(
          fmt::format("'{}' is not a feature; they are {}", name, printFeatures(Features::all())));
  }
  return named;
}

std::string printFeatures(Features features) {
  std::vector<std::string_view> names;
  for (const FeatureInfo& info : table)
    if (features.has(info.feature))
      names.push_back(info.name);
  return fmt::format("{}", fmt::join(names, ", "));
}

Features drawFeatures(const CaseOptions& options) {
  Random random(~options.seed);
  const unsigned density = random.pick({60U, 80U, 100U, 100U, 120U, 140U});
  Features drawn = options.with;
  for (const FeatureInfo& info : llvm::reverse(table))
    if (random.percent(info.percent * density / 100))
      drawn.add({info.feature});
  drawn = withNeeds(drawn);
  drawn.remove(options.without);
  // The headers that stand in for Microsoft's have neither.
  if (options.structured)
    drawn.remove({BadArrayLengths, ExceptionLibrary});
  if (!options.exceptions)
    drawn.remove({Handlers, Throws});
  if (!options.exceptions || !options.throwingDestructors)
    drawn.remove({ThrowingDestructors});
  for (const FeatureInfo& info : table)
    if (!drawn.hasAll(info.needs))
      drawn.remove({info.feature});
  return drawn;
}

} // namespace unwindle::random
