#include "reports/render/json.h"

#include "oracle/core/table.h"
#include "reports/render/json_values.h"
#include "reports/render/unimplemented.h"

#include <llvm/Support/FormatVariadic.h>

namespace unwindle::render {

using llvm::json::Object;
using llvm::json::Value;

Value toValue(std::string_view text) {
  return llvm::json::isUTF8(text) ? std::string(text) : llvm::json::fixUTF8(text);
}

Value toValue(const records::ListedBug& bug) {
  return Object{{"name", toValue(bug.name)},
                {"title", toValue(bug.title)},
                {"tracker", toValue(bug.tracker)}};
}

Value toValue(const records::Difference& difference) {
  const core::RuleInfo& rule = core::describe(difference.rule);
  return Object{{"summary", toValue(difference.summary)},
                {"symptom", toValue(difference.symptom)},
                {"object", toValue(difference.object)},
                {"exit", toValue(difference.exit)},
                {"rule", toValue(rule.name)},
                {"clause", toValue(rule.clause)},
                {"rule_known", difference.isRuleKnown},
                {"settled", difference.settled},
                {"line", difference.location.line},
                {"column", difference.location.column},
                {"source_line", toValue(difference.sourceLine)},
                {"note", toValue(difference.locationNote)},
                {"path", toValue(difference.path)},
                {"decisions", toArray(difference.decisions)},
                {"expected", toArray(difference.expected)},
                {"observed", toArray(difference.observed)},
                {"known", toArray(difference.known)},
                {"replay", toValue(difference.replay)}};
}

Value toValue(const records::Result& result) {
  Object object{{"file", toValue(result.file)},
                {"entry", toValue(result.entry)},
                {"line", result.location.line},
                {"column", result.location.column},
                {"compiler", toValue(result.compiler)},
                {"family", toValue(result.family)},
                {"verdict", toValue(nameOf(result.verdict))},
                {"paths", result.paths},
                {"wrong_paths", result.wrongPaths},
                {"undefined_paths", result.undefinedPaths},
                {"exhaustive", result.exhaustive},
                {"unreached_lines", result.unreachedLines},
                {"differences", toArray(result.differences)}};
  if (!result.leftOut.empty())
    object["left_out"] = result.leftOut;
  if (!result.reason.empty())
    object["reason"] = toValue(result.reason);
  if (!result.compilerOutput.empty())
    object["compiler_output"] = toValue(result.compilerOutput);
  if (result.isFlaky)
    object["flaky"] = true;
  if (!result.engineAtFault().empty())
    object["engine"] = toValue(result.engineAtFault());
  if (result.isInvalidModule)
    object["invalid_module"] = true;
  if (!result.unvetted.empty())
    object["observed"] = toArray(result.unvetted);
  if (!result.ranOn.empty())
    object["ran_on"] = toValue(result.ranOn);
  if (const std::optional<records::Comparison>& comparison = result.comparison) {
    object["change"] = toValue(records::changeNames[core::indexOf(comparison->change)]);
    object["baseline"] = toValue(comparison->baseline);
    object["baseline_verdict"] = toValue(nameOf(comparison->verdict));
  }
  if (result.verdict == records::Verdict::CompilerCrash)
    object["crash"] =
        Object{{"pass", toValue(result.crashPass)}, {"frames", toArray(result.crashFrames)}};
  return object;
}

Value toValue(const records::Traces::Path& path) {
  return Object{{"path", toValue(path.text)}, {"trace", toArray(path.tokens)}};
}

Value toValue(const records::Traces& traces) {
  Object object{{"file", toValue(traces.file)},
                {"entry", toValue(traces.entry)},
                {"exhaustive", traces.exhaustive},
                {"undefined_paths", traces.undefinedPaths},
                {"traces", toArray(traces.paths)}};
  if (traces.output)
    object["output"] = toValue(*traces.output);
  if (!traces.stopReason.empty())
    object["reason"] = toValue(traces.stopReason);
  return object;
}

Value toValue(const records::Health& health) {
  Object object{{"compiler", toValue(health.compiler)},
                {"version", toValue(health.version)},
                {"works", health.problem.empty()}};
  if (!health.problem.empty())
    object["reason"] = toValue(health.problem);
  return object;
}

std::string print(const Value& value) { return llvm::formatv("{0:2}\n", value); }

std::string toJson(const records::Result& result) { return print(toValue(result)); }
std::string toJson(std::span<const records::Result> results) {
  Object object{{"results", toArray(results)}};
  Object features;
  for (const auto& [feature, count] : tallyUnimplemented(results))
    features[feature] = count;
  if (!features.empty())
    object["unimplemented"] = std::move(features);
  return print(std::move(object));
}
std::string toJson(std::span<const records::Traces> entries) {
  return print(Object{{"entries", toArray(entries)}});
}
std::string toJson(std::span<const records::Health> compilers) {
  return print(Object{{"compilers", toArray(compilers)}});
}

} // namespace unwindle::render
