#include "reports/records/json_reader.h"
#include "oracle/input_error.h"

#include <llvm/Support/JSON.h>

namespace unwindle::records {

using llvm::json::ObjectMapper;
using llvm::json::Path;
using llvm::json::Value;

namespace {

bool mapNumber(ObjectMapper& from, llvm::StringLiteral key, uint32_t& number) {
  uint64_t wide = 0;
  bool isRead = from.mapOptional(key, wide);
  number = wide;
  return isRead;
}

Verdict verdictNamed(std::string_view name) {
  auto verdict = Verdict::Agrees;
  while (verdict != Verdict::Inconclusive && nameOf(verdict) != name)
    verdict = static_cast<Verdict>(static_cast<int>(verdict) + 1);
  return verdict;
}

template <class Record> Record parse(std::string_view json) {
  llvm::Expected<Record> record = llvm::json::parse<Record>(json);
  if (!record)
    throw InputError("a stored record is damaged: " + llvm::toString(record.takeError()));
  return std::move(*record);
}

} // namespace

// LLVM finds these by their name.
// NOLINTBEGIN(readability-identifier-naming)

static bool fromJSON(const Value& value, ListedBug& bug, Path path) {
  ObjectMapper from(value, path);
  return from && from.map("name", bug.name) && from.map("title", bug.title) &&
         from.map("tracker", bug.tracker);
}

static bool fromJSON(const Value& value, Difference& difference, Path path) {
  ObjectMapper from(value, path);
  std::string rule;
  if (!from || !from.map("rule", rule))
    return false;
  if (auto known = std::ranges::find(core::allRules(), rule, &core::RuleInfo::name);
      known != core::allRules().end())
    difference.rule = known->rule;
  return from.map("summary", difference.summary) && from.map("symptom", difference.symptom) &&
         from.map("object", difference.object) && from.map("exit", difference.exit) &&
         from.map("settled", difference.settled) &&
         from.mapOptional("rule_known", difference.isRuleKnown) &&
         mapNumber(from, "line", difference.location.line) &&
         mapNumber(from, "column", difference.location.column) &&
         from.map("source_line", difference.sourceLine) &&
         from.map("note", difference.locationNote) && from.map("path", difference.path) &&
         from.map("decisions", difference.decisions) && from.map("expected", difference.expected) &&
         from.map("observed", difference.observed) && from.mapOptional("known", difference.known) &&
         from.map("replay", difference.replay);
}

static bool fromJSON(const Value& value, Result& result, Path path) {
  ObjectMapper from(value, path);
  std::string verdict;
  if (!from || !from.map("verdict", verdict))
    return false;
  result.verdict = verdictNamed(verdict);
  if (std::string change; from.mapOptional("change", change) && !change.empty()) {
    Comparison& comparison = result.comparison.emplace();
    comparison.change = static_cast<Comparison::Change>(
        std::find(changeNames.begin(), changeNames.end() - 1, change) - changeNames.begin());
    if (!from.map("baseline", comparison.baseline) || !from.map("baseline_verdict", verdict))
      return false;
    comparison.verdict = verdictNamed(verdict);
  }
  if (const Value* crash = value.getAsObject()->get("crash"))
    if (ObjectMapper inner(*crash, path);
        !inner || !inner.map("pass", result.crashPass) || !inner.map("frames", result.crashFrames))
      return false;
  bool isRead =
      from.mapOptional("engine", result.engine) &&
      from.mapOptional("invalid_module", result.isInvalidModule) && from.map("file", result.file) &&
      from.map("entry", result.entry) && from.map("compiler", result.compiler) &&
      from.map("family", result.family) && mapNumber(from, "line", result.location.line) &&
      mapNumber(from, "column", result.location.column) && mapNumber(from, "paths", result.paths) &&
      mapNumber(from, "wrong_paths", result.wrongPaths) &&
      mapNumber(from, "undefined_paths", result.undefinedPaths) &&
      from.map("exhaustive", result.exhaustive) && from.mapOptional("reason", result.reason) &&
      from.mapOptional("compiler_output", result.compilerOutput) &&
      from.mapOptional("ran_on", result.ranOn) && from.mapOptional("flaky", result.isFlaky) &&
      from.map("differences", result.differences);
  if (!result.differences.empty())
    result.differences[0].engine = result.engine;
  return isRead;
}

static bool fromJSON(const Value& value, Blame& blame, Path path) {
  ObjectMapper from(value, path);
  return from && from.map("stage", blame.stage) && from.map("pass", blame.pass) &&
         from.map("evidence", blame.evidence) && from.map("lowest_level", blame.lowestLevel) &&
         from.map("failing", blame.failing) && from.map("right", blame.right) &&
         from.map("not_settled", blame.notSettled) && from.mapOptional("plainest", blame.minimal) &&
         from.mapOptional("model", blame.model);
}

static bool fromJSON(const Value& value, Reproducer& reproducer, Path path) {
  ObjectMapper from(value, path);
  return from && from.map("program", reproducer.program) &&
         from.map("standalone", reproducer.isStandalone) &&
         from.map("command", reproducer.command) && from.map("flags", reproducer.flags) &&
         from.map("version", reproducer.version) && from.map("output", reproducer.output) &&
         from.map("expected", reproducer.expected) && from.map("observed", reproducer.observed);
}

// NOLINTEND(readability-identifier-naming)

Result parseResult(std::string_view json) { return parse<Result>(json); }
Blame parseBlame(std::string_view json) { return parse<Blame>(json); }
Reproducer parseReproducer(std::string_view json) { return parse<Reproducer>(json); }

} // namespace unwindle::records
