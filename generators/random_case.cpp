#include "generators/random_case.h"

#include "generators/classes.h"
#include "generators/functions.h"

namespace unwindle::generators {
namespace {

/// Each definition may use only those before it, so nothing recurses.
void inventLibrary(Unit& unit) {
  inventTracedClasses(unit);
  declareBasicFunctions(unit);
  for (const Class& traced : unit.classes)
    declareFunctionsOn(unit, traced);
  for (unsigned rounds = unit.random.between(2, 4); rounds > 0; --rounds) {
    defineHelper(unit);
    declareFunctionsOn(unit, inventCompositeClass(unit));
    defineHelper(unit);
    // Each kind calls the other, so that C++ frames and frames with `__try` share a stack.
    if (unit.options.structured)
      for (const Helper kind : {Helper::Structured, Helper::Scalar})
        defineHelper(unit, kind);
  }
}

} // namespace

std::string generateCase(const CaseOptions& options) {
  Unit unit(options);
  if (options.structured)
    unit.text += "// flags: --target=x86_64-pc-windows-msvc\n";
  if (options.structured && options.nullStores)
    unit.text += "// flags: -fasync-exceptions\n";
  if (!options.exceptions)
    unit.text += "// flags: -fno-exceptions\n";
  if (!unit.text.empty())
    unit.text += "\n";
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

} // namespace unwindle::generators
