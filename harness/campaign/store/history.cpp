#include "harness/campaign/store/history.h"

#include <llvm/ADT/StringExtras.h>

#include <bit>

namespace unwindle::campaign {

namespace {

constexpr uint64_t casesBeforeSteering = 16;
constexpr int64_t casesOfWornFault = 3;

/// From the first three columns. None for names that this release does not have.
std::optional<core::Situation> situationIn(SQLite::Statement& row) {
  auto text = [&](int column) { return row.getColumn(column).getString(); };
  auto rule = std::ranges::find(core::allRules(), text(0), &core::RuleInfo::name);
  const auto* exit = llvm::find(core::departureNames, text(1));
  const auto* construct = llvm::find(core::constructNames, text(2));
  if (rule == core::allRules().end() || exit == core::departureNames.end() ||
      construct == core::constructNames.end())
    return std::nullopt;
  return {{rule->rule, static_cast<core::Departure>(exit - core::departureNames.begin()),
           static_cast<core::Construct>(construct - core::constructNames.begin())}};
}

random::Features featuresIn(llvm::StringRef names) {
  random::Features features;
  for (const random::FeatureInfo& info : random::allFeatures())
    if (llvm::is_contained(llvm::split(names, ", "), llvm::StringRef(info.name)))
      features.add({info.feature});
  return features;
}

} // namespace

void recordHistory(Database& database, Key caseId, const JobSummary& summary) {
  if (std::string names(random::featureNamesOf(summary.job.source.text)); !names.empty())
    database.change("INSERT OR IGNORE INTO features VALUES (?, ?)", caseId, names);
  // Each run fills the situations anew, since only its own cases steer it.
  SQLite::Statement insert(
      database,
      "INSERT OR IGNORE INTO coverage SELECT ?1, ?2, ?3, run, id FROM cases WHERE id = ?4 "
      "AND ?5 > (SELECT count(*) FROM coverage WHERE cleanup = ?1 AND exit = ?2 AND "
      "construct = ?3 AND run = cases.run)");
  insert.bind(4, caseId);
  insert.bind(5, records::enoughCases);
  for (auto [cleanup, exit, construct] : summary.situations) {
    insert.bind(1, std::string(core::describe(cleanup).name));
    insert.bind(2, std::string(core::departureNames[core::indexOf(exit)]));
    insert.bind(3, std::string(core::constructNames[core::indexOf(construct)]));
    insert.exec();
    insert.reset();
  }
}

records::Coverage readCoverage(Database& database) {
  records::Coverage coverage;

  for (auto row = database.query("SELECT cleanup, exit, construct, count(DISTINCT case_id) FROM "
                                 "coverage GROUP BY 1, 2, 3");
       row.executeStep();)
    if (std::optional<core::Situation> situation = situationIn(row))
      coverage[*situation] = std::min(row.getColumn(3).getUInt(), records::enoughCases);
  return coverage;
}

uint64_t horizonOf(uint64_t index) {
  return index < casesBeforeSteering ? 0 : std::bit_floor(index) / 2;
}

random::Steering steeringFrom(Database& database, uint64_t firstSeed, uint64_t count) {
  auto first = static_cast<int64_t>(firstSeed);
  auto last = static_cast<int64_t>(firstSeed + count - 1);
  std::vector<core::Situation> covered;
  for (auto row =
           database.query("SELECT DISTINCT cleanup, exit, construct FROM coverage JOIN cases "
                          "ON id = case_id WHERE seed BETWEEN ? AND ?",
                          first, last);
       row.executeStep();)
    if (std::optional<core::Situation> situation = situationIn(row))
      covered.push_back(*situation);
  std::vector<random::Steering::Outcome> outcomes;
  for (auto row = database.query(
           "WITH early AS (SELECT * FROM cases WHERE seed BETWEEN ? AND ?), "
           "seen AS (SELECT * FROM sightings WHERE case_id IN (SELECT id FROM early)), "
           "worn AS (SELECT bucket FROM seen GROUP BY bucket HAVING count(DISTINCT case_id) >= ?), "
           "repeats AS (SELECT case_id, count(DISTINCT entry) AS entries FROM seen "
           "WHERE bucket IN worn GROUP BY case_id) "
           "SELECT names, functions, entries FROM early JOIN features f ON f.case_id = id "
           "LEFT JOIN repeats r ON r.case_id = id",
           first, last, casesOfWornFault);
       row.executeStep();)
    outcomes.push_back({featuresIn(row.getColumn(0).getString()), row.getColumn(1).getUInt(),
                        row.getColumn(2).getUInt()});
  return {covered, outcomes};
}

} // namespace unwindle::campaign
