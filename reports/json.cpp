#include "reports/json.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

namespace unwindle::reports {

using llvm::json::Array;
using llvm::json::Object;
using llvm::json::Value;

namespace {

Value convert(std::string_view text) {
  return llvm::json::isUTF8(text) ? std::string(text) : llvm::json::fixUTF8(text);
}

Value convert(const Difference& difference);
Value convert(const Result& result);
Value convert(const Finding& finding);
Value convert(const Traces::Path& path);
Value convert(const Traces& traces);
Value convert(const Health& health);

template <class Items> Array convertAll(const Items& items) {
  Array array;
  for (const auto& item : items)
    array.push_back(convert(item));
  return array;
}

Value convert(const Difference& difference) {
  const core::RuleInfo& rule = core::describe(difference.rule);
  return Object{{"summary", convert(difference.summary)},
                {"symptom", convert(difference.symptom)},
                {"rule", convert(rule.name)},
                {"clause", convert(rule.clause)},
                {"settled", difference.settled},
                {"line", difference.location.line},
                {"column", difference.location.column},
                {"path", convert(difference.path)},
                {"decisions", convertAll(difference.decisions)},
                {"expected", convertAll(difference.expected)},
                {"observed", convertAll(difference.observed)},
                {"replay", convert(difference.replay)}};
}

Value convert(const Result& result) {
  Object object{{"file", convert(result.file)},
                {"entry", convert(result.entry)},
                {"line", result.location.line},
                {"compiler", convert(result.compiler)},
                {"verdict", convert(nameOf(result.verdict))},
                {"paths", result.paths},
                {"wrong_paths", result.wrongPaths},
                {"undefined_paths", result.undefinedPaths},
                {"exhaustive", result.exhaustive},
                {"unreached_lines", result.unreachedLines},
                {"differences", convertAll(result.differences)}};
  if (!result.reason.empty())
    object["reason"] = convert(result.reason);
  if (!result.compilerOutput.empty())
    object["compiler_output"] = convert(result.compilerOutput);
  if (result.verdict == Verdict::CompilerCrash)
    object["crash"] =
        Object{{"pass", convert(result.crashPass)}, {"frames", convertAll(result.crashFrames)}};
  return object;
}

Value convert(const Finding& finding) {
  return Object{{"signature", convert(finding.signature)},
                {"compilers", convertAll(finding.compilers)},
                {"count", finding.count},
                {"case", convert(finding.casePath)},
                {"example", convert(finding.example)}};
}

Value convert(const Traces::Path& path) {
  return Object{{"path", convert(path.text)}, {"trace", convertAll(path.tokens)}};
}

Value convert(const Traces& traces) {
  Object object{{"file", convert(traces.file)},
                {"entry", convert(traces.entry)},
                {"exhaustive", traces.exhaustive},
                {"undefined_paths", traces.undefinedPaths},
                {"traces", convertAll(traces.paths)}};
  if (traces.output)
    object["output"] = convert(*traces.output);
  if (!traces.obstacle.empty())
    object["reason"] = convert(traces.obstacle);
  return object;
}

Value convert(const Health& health) {
  Object object{{"compiler", convert(health.compiler)},
                {"version", convert(health.version)},
                {"works", health.problem.empty()}};
  if (!health.problem.empty())
    object["reason"] = convert(health.problem);
  return object;
}

std::string print(Object object) { return llvm::formatv("{0:2}\n", Value(std::move(object))); }

} // namespace

std::string toJson(std::span<const Result> results) {
  return print(Object{{"results", convertAll(results)}});
}
std::string toJson(std::span<const Traces> entries) {
  return print(Object{{"entries", convertAll(entries)}});
}
std::string toJson(std::span<const Health> compilers) {
  return print(Object{{"compilers", convertAll(compilers)}});
}

std::string toJson(const Campaign& campaign) {
  return print(Object{{"seed", campaign.firstSeed},
                      {"functions", campaign.functions},
                      {"paths", campaign.paths},
                      {"unsettled", campaign.unsettled},
                      {"seconds", campaign.seconds},
                      {"findings", convertAll(campaign.findings)}});
}

} // namespace unwindle::reports
