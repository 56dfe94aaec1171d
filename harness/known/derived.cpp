#include "harness/known/derived.h"

#include "harness/known/editor.h"
#include "oracle/core/walk.h"

#include <fmt/format.h>

#include <set>

namespace unwindle::known {

using namespace core;

namespace {

bool isConditional(const Provenance& provenance) {
  return llvm::any_of(
      std::array{SourceConstruct::Conditional, SourceConstruct::Logical, SourceConstruct::Elvis},
      [&](SourceConstruct each) { return provenance.isIn(each); });
}

/// Compilers register a cleanup in a branch of an expression in another way than the rest.
bool isOfKind(const Provenance& found, const Provenance& wanted) {
  return found.object == wanted.object && (wanted.constructs & ~found.constructs) == 0 &&
         isConditional(found) == isConditional(wanted);
}

void addModelsOf(Rule rule, Provenance provenance, bool isAnywhere,
                 std::vector<DerivedModel>& models) {
  auto add = [&](const char* fault, void (*edit)(Editor&, Site), bool corrupts = false) {
    auto model = [=](Editor& editor) {
      for (Site cleanup : editor.cleanups(rule))
        if (isAnywhere ? cleanup->provenance.object == provenance.object
                       : isOfKind(cleanup->provenance, provenance))
          edit(editor, cleanup);
    };
    models.push_back(
        {fmt::format("{} {}{}", describe(rule).name, fault, isAnywhere ? ", anywhere" : ""), model,
         corrupts});
  };
  add("is lost on unwinding",
      [](Editor& editor, Site cleanup) { editor.lose(cleanup, RunsOn::Unwinding); });
  add("is lost", [](Editor& editor, Site cleanup) { editor.lose(cleanup, RunsOn::Always); });
  add(
      "is not withdrawn",
      [](Editor& editor, Site cleanup) {
        for (Site cancel : editor.cancelsOf(cleanup))
          editor.skip(cancel);
      },
      true);
  add(
      "is not withdrawn from unwinding",
      [](Editor& editor, Site cleanup) {
        for (Site cancel : editor.cancelsOf(cleanup))
          editor.keepForUnwinding(cleanup, cancel);
      },
      true);
}

} // namespace

std::vector<DerivedModel> deriveModels(const Program& program) {
  std::vector<DerivedModel> models;
  std::set<std::tuple<Rule, ObjectKind, uint64_t>> seen;
  for (const Function& function : program.functions)
    forEachStatement(function.body, [&](const Statement& statement) {
      const Provenance& provenance = statement.provenance;
      if (const auto* cleanup = as<Cleanup>(&statement);
          cleanup && seen.emplace(cleanup->rule, provenance.object, provenance.constructs).second)
        for (bool isAnywhere : {false, true})
          addModelsOf(cleanup->rule, provenance, isAnywhere, models);
    });
  return models;
}

} // namespace unwindle::known
