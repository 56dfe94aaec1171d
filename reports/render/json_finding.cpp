#include "oracle/core/table.h"
#include "reports/render/json.h"
#include "reports/render/json_values.h"

namespace unwindle::render {

using llvm::json::Object;
using llvm::json::Value;

Value toValue(const records::Build& build) {
  return Object{{"name", toValue(build.compiler)},
                {"command", toValue(build.command)},
                {"version", toValue(build.version)},
                {"fingerprint", toValue(build.fingerprint)},
                {"first_seen", toValue(build.firstSeen)}};
}

Value toValue(const records::Claim& claim) {
  return Object{{"compiler", toValue(claim.compiler)},
                {"family", toValue(claim.family)},
                {"size", claim.size},
                {"programs", claim.programs},
                {"proved", claim.isProved}};
}

Value toValue(const records::Standing& standing) {
  Object object{{"compiler", toValue(standing.compiler)},
                {"state", toValue(nameOf(standing.state))}};
  for (auto [key, build] : {std::pair{"last_good", &standing.lastGood},
                            {"first_bad", &standing.firstBad},
                            {"fixed_in", &standing.fixedIn}})
    if (*build)
      object[key] = toValue(**build);
  return object;
}

Value toValue(const records::Blame& blame) {
  return Object{{"stage", toValue(blame.stage)},
                {"pass", toValue(blame.pass)},
                {"evidence", toValue(blame.evidence)},
                {"lowest_level", toValue(blame.lowestLevel)},
                {"failing", toArray(blame.failing)},
                {"right", toArray(blame.right)},
                {"not_settled", toArray(blame.notSettled)},
                {"plainest", toValue(blame.minimal)},
                {"model", toValue(blame.model)}};
}

Value toValue(const records::Variant& variant) {
  return Object{{"signature", toValue(variant.signature)},
                {"count", variant.count},
                {"case", toValue(variant.casePath)}};
}

Value toValue(const records::Reproducer& reproducer) {
  return Object{
      {"program", toValue(reproducer.program)},   {"standalone", reproducer.isStandalone},
      {"command", toValue(reproducer.command)},   {"flags", toValue(reproducer.flags)},
      {"version", toValue(reproducer.version)},   {"output", toValue(reproducer.output)},
      {"expected", toArray(reproducer.expected)}, {"observed", toArray(reproducer.observed)}};
}

Value toValue(const records::Finding& finding) {
  Object object{{"signature", toValue(finding.signature)},
                {"status", toValue(nameOf(finding.status))},
                {"compilers", toArray(finding.compilers)},
                {"count", finding.count},
                {"case", toValue(finding.casePath)},
                {"source", toValue(finding.source)},
                {"reduced", finding.isReduced},
                {"standings", toArray(finding.standings)},
                {"variants", toArray(finding.variants)},
                {"example", toValue(finding.example)}};
  if (!finding.title.empty())
    object["title"] = toValue(finding.title);
  if (!finding.tracker.empty())
    object["tracker"] = toValue(finding.tracker);
  if (!finding.matchedBy.empty())
    object["matched_by"] = toValue(finding.matchedBy);
  if (finding.blame)
    object["blame"] = toValue(*finding.blame);
  if (finding.reproducer)
    object["reproducer"] = toValue(*finding.reproducer);
  return object;
}

Value toValue(const records::Coverage& coverage) {
  llvm::json::Array rows;
  for (const auto& [situation, cases] : coverage)
    rows.push_back(
        Object{{"cleanup", toValue(core::describe(situation.cleanup).name)},
               {"exit", toValue(core::departureNames[core::indexOf(situation.exit)])},
               {"construct", toValue(core::constructNames[core::indexOf(situation.construct)])},
               {"cases", cases}});
  return rows;
}

std::string toJson(const records::Blame& blame) { return print(toValue(blame)); }
std::string toJson(const records::Reproducer& reproducer) { return print(toValue(reproducer)); }
std::string toJson(const records::Finding& finding) { return print(toValue(finding)); }

std::string toJson(const records::Campaign& campaign) {
  const records::Changes& changes = campaign.changes;
  Object comparisons;
  for (auto [change, count] : campaign.comparisons)
    comparisons[std::string(records::changeNames[core::indexOf(change)])] = count;
  return print(
      Object{{"seed", campaign.firstSeed},
             {"runs", campaign.runs},
             {"interrupted", campaign.wasInterrupted},
             {"functions", campaign.functions},
             {"paths", campaign.paths},
             {"unsettled", campaign.unsettled},
             {"poorly_tested", toArray(campaign.poorlyTested)},
             {"seconds", campaign.seconds},
             {"builds", toArray(campaign.builds)},
             {"claims", toArray(campaign.claims)},
             {"changes", changes.hasPrevious ? Value(Object{{"appeared", toArray(changes.appeared)},
                                                            {"returned", toArray(changes.returned)},
                                                            {"fixed", toArray(changes.fixed)}})
                                             : nullptr},
             {"comparisons", std::move(comparisons)},
             {"coverage", toValue(campaign.coverage)},
             {"findings", toArray(campaign.findings)}});
}

} // namespace unwindle::render
