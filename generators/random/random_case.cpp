#include "generators/random/random_case.h"

#include "generators/random/classes.h"
#include "generators/random/coroutines.h"
#include "generators/random/functions.h"

#include <fmt/core.h>

namespace unwindle::random {
namespace {

std::string preamble(const Unit& unit) {
  std::string_view standard;
  for (const FeatureInfo& info : allFeatures())
    if (unit.has(info.feature))
      standard = std::max(standard, info.standard);
  std::string text;
  for (const std::string& flag : flagsFor(unit.options))
    text += lineFor({flag});
  if (!standard.empty())
    text += fmt::format("// flags: -std={}\n", standard);
  text += fmt::format("// features: {}\n", printFeatures(unit.features));

  using enum Feature;
  static constexpr std::pair<Features, std::string_view> headers[] = {
      {{Coroutines}, "coroutine"},
      {{ExceptionLibrary}, "exception"},
      {{InitializerLists}, "initializer_list"},
      {{BadArrayLengths, PlacementNew, DestroyingDelete}, "new"},
      {{TupleBindings}, "utility"},
  };
  for (const auto& [users, header] : headers)
    if (unit.features.hasAny(users))
      text += fmt::format("#include <{}>\n", header);
  return text + "\n";
}

/// Each definition may use only those before it, so nothing recurses.
void inventLibrary(Unit& unit) {
  declareBasicFunctions(unit);
  inventTracedClasses(unit);
  for (const Class& traced : unit.classes)
    declareFunctionsOn(unit, traced);
  for (unsigned rounds = unit.random.between(2, 4); rounds > 0; --rounds) {
    if (unit.has(Feature::Aggregates))
      declareFunctionsOn(unit, inventAggregate(unit));
    else
      defineHelper(unit);
    declareFunctionsOn(unit, inventCompositeClass(unit));
    defineHelper(unit);
    // Each kind calls the other, so that C++ frames and frames with `__try` share a stack.
    if (unit.options.structured)
      for (const Helper kind : {Helper::Structured, Helper::Scalar})
        defineHelper(unit, kind);
  }
  if (unit.has(Feature::Coroutines))
    inventCoroutineLibrary(unit);
  if (unit.has(Feature::Globals))
    for (unsigned count = unit.random.between(1, 2); count > 0; --count)
      defineGlobal(unit);
}

} // namespace

std::vector<std::string> flagsFor(const CaseOptions& options) {
  std::vector<std::string> flags;
  if (options.structured)
    flags.emplace_back("--target=x86_64-pc-windows-msvc");
  if (options.structured && options.nullStores)
    flags.emplace_back("-fasync-exceptions");
  if (!options.exceptions)
    flags.emplace_back("-fno-exceptions");
  return flags;
}

std::string lineFor(const std::vector<std::string>& flags) {
  return flags.empty() ? "" : fmt::format("// flags: {}\n", fmt::join(flags, " "));
}

std::string generateCase(const CaseOptions& options) {
  Unit unit(options);
  unit.text = preamble(unit);
  inventLibrary(unit);
  // Entries never meet in a trace, so they can share tags, which keeps the tags small.
  const unsigned lastLibraryTag = (unit.lastTag / 100 + 1) * 100;
  for (unsigned index = 0; index < options.functions; ++index) {
    unit.lastTag = lastLibraryTag;
    defineEntry(unit, index);
  }
  unit.text.pop_back(); // The blank line that follows every definition.
  return std::move(unit.text);
}

} // namespace unwindle::random
