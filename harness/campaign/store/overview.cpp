// Works out findings, counts and standings from a campaign's rows.

#include "harness/campaign/campaign.h"

#include "harness/campaign/store/history.h"
#include "reports/records/json_reader.h"
#include "reports/render/json.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include <set>

namespace unwindle::campaign {

using records::Finding;
using records::Standing;
using State = Standing::State;
using Status = Finding::Status;

namespace {

// A few timeouts in a night are normal. More than one result in this many is not. A
// difference under an unsettled rule does not count, since all its paths were run and judged.
constexpr int64_t resultsPerUnsettled = 100;
struct BuildRow {
  Key id;
  records::Build build;
  unsigned majorVersion;
  int64_t firstRun;
  bool isPresent = false;
};

/// A run of `fuzz` that the folder is judged by.
struct Shard {
  known::Bugs known;
  std::set<Key> builds = {};
  std::set<Key> buckets = {}; ///< Only once it has been merged.
};

/// All that is known under one signature.
struct Evidence {
  Finding finding;
  bool isFlaky = false;
  int64_t firstRun = 0;
  std::pair<Key, std::string> lastFunction;
  std::set<Key> failing;
  std::set<Key> right;
  std::set<Key> unsure;
  std::set<Key> buckets;
  /// By build: the listed bugs that its failures are. An empty name stands for one that is none.
  std::map<Key, std::set<std::string>> matches;
};

class Overview {
public:
  Overview(Database& database, known::Bugs given) : database(database), given(std::move(given)) {}

  records::Campaign read() {
    database.keepBriefs();
    readTotals();
    readBuilds();
    readShards();
    readStoredFailures();
    countOccurrences();
    readReplays();
    readMatches();
    for (auto& [signature, each] : evidence)
      if (each.finding.count != 0)
        campaign.findings.push_back(conclude(each));
    std::ranges::sort(campaign.findings, [](const Finding& left, const Finding& right) {
      return std::tie(left.status, right.count, left.signature) <
             std::tie(right.status, left.count, right.signature);
    });
    return std::move(campaign);
  }

private:
  void readTotals() {
    for (auto row = database.query("SELECT id, first_seed, seconds FROM runs ORDER BY id");
         row.executeStep(); ++campaign.runs) {
      latestRun = row.getColumn(0).getInt64();
      // A merge that has copied nothing yet has no seed.
      campaign.firstSeed =
          row.getColumn(1).getInt64() == INT64_MAX ? 0 : row.getColumn(1).getInt64();
      campaign.seconds += row.getColumn(2).getDouble();
    }
    campaign.changes.hasPrevious = campaign.runs > 1;
    campaign.functions = database.number("SELECT sum(functions) FROM cases");
    campaign.paths = database.number("SELECT sum(paths) FROM checks");
    campaign.coverage = readCoverage(database);
    campaign.unsettled = database.number("SELECT sum(unsettled) FROM checks");
  }

  void readShards() {
    for (auto row =
             database.query("SELECT id, finished, known FROM shards WHERE is_current ORDER BY id");
         row.executeStep();) {
      Shard& shard = shards.emplace_back(given);
      llvm::append_range(shard.known,
                         parseSettings({"the stored known bugs", row.getColumn(2)}).allKnown());
      std::string id = row.getColumn(0);
      for (auto [table, keys] :
           {std::pair("SELECT bucket FROM shard_buckets WHERE shard = ?", &shard.buckets),
            {"SELECT build FROM tallies WHERE shard = ?", &shard.builds}})
        for (auto key = database.query(table, id); key.executeStep();)
          keys->insert(key.getColumn(0).getInt64());
      // One that has only been announced has no builds yet.
      campaign.wasInterrupted |=
          row.getColumn(1).getInt() == 0 &&
          (shard.builds.empty() ||
           database.number("SELECT count(*) FROM live_tallies WHERE shard = ?", id) != 0);
    }
    for (const Shard& shard : shards)
      llvm::append_range(listed, llvm::make_pointer_range(shard.known));
  }

  void readBuilds() {
    for (auto row = database.query(
             "SELECT id, name, command, version, fingerprint, substr(first_seen, 1, 19) || 'Z', "
             "major, first_run, "
             "position IN (SELECT position FROM present_builds) FROM builds ORDER BY position");
         row.executeStep();) {
      auto text = [&](int column) { return row.getColumn(column).getString(); };
      Key id = row.getColumn(0).getInt64();
      // Each run has met the build for itself.
      auto last = llvm::find_if(llvm::reverse(builds), [&](const BuildRow& each) {
        return each.build.compiler == text(1);
      });
      BuildRow& build =
          last != builds.rend() && last->id == id
              ? *last
              : builds.emplace_back(id, records::Build{text(1), text(2), text(3), text(4), text(5)},
                                    row.getColumn(6).getUInt(), row.getColumn(7).getInt64());
      build.isPresent = row.getColumn(8).getInt() != 0;
    }
    for (const BuildRow& build : builds)
      if (build.isPresent)
        assess(build);
  }

  void assess(const BuildRow& present) {
    campaign.builds.push_back(present.build);
    llvm::append_range(campaign.claims, readClaims(database, present.id, present.build.compiler));
    for (auto [index, name] : llvm::enumerate(records::changeNames))
      if (int64_t count =
              database.number("SELECT sum(results) FROM comparisons WHERE build = ? AND change = ?",
                              present.id, std::string(name)))
        campaign.comparisons[static_cast<records::Comparison::Change>(index)] += count;
    // Each run is judged by itself, so that a good one cannot make up for a bad one.
    bool hasRun = false;
    bool isPoor = false;
    for (auto row =
             database.query("SELECT results, generated, unsettled, disputed, source, result, paths "
                            "FROM live_tallies WHERE name = ? ORDER BY shard, build",
                            present.build.compiler);
         row.executeStep(); hasRun = true) {
      auto count = [&](int column) { return row.getColumn(column).getInt64(); };
      // A known crash may stop some functions. If it stops them all, nothing has been checked.
      isPoor |=
          count(1) == 0 || count(6) == 0 || (count(2) - count(3)) * resultsPerUnsettled > count(0);
      campaign.unsettledInRun += count(2);
      if (!row.isColumnNull(5)) {
        campaign.unsettledSource = row.getColumn(4).getString();
        campaign.unsettledExample = records::parseResult(row.getColumn(5).getString());
      }
    }
    if (isPoor || !hasRun)
      campaign.poorlyTested.push_back(present.build.compiler);
  }

  void readStoredFailures() {
    for (auto row =
             database.query("SELECT signature, state, source, result, blame, reproducer, id FROM "
                            "specimens WHERE id IN (SELECT id FROM ranked WHERE rank = 1)");
         row.executeStep();) {
      auto text = [&](int column) { return row.getColumn(column).getString(); };
      Evidence& each = evidence[text(0)];
      each.isFlaky = text(1) == "flaky";
      each.finding = {.signature = text(0),
                      .source = text(2),
                      .isReduced = text(1) == "reduced",
                      .example = records::parseResult(text(3))};
      each.finding.storedAs = row.getColumn(6).getInt64();
      if (!row.isColumnNull(4)) {
        each.finding.blame = records::parseBlame(text(4));
        each.finding.reproducer = records::parseReproducer(text(5));
      }
    }
  }

  /// An occurrence that was not itself reduced goes with most of those in its bucket that were.
  void countOccurrences() {
    std::map<Key, Evidence*> usual;
    std::string unexplained =
        fmt::format("SELECT bucket, signature FROM briefs s WHERE {} AND NOT is_listed ORDER BY id",
                    isUnexplainedStoredFailure);
    std::set<Key> untriaged;
    for (auto row = database.query(unexplained.c_str()); row.executeStep();) {
      usual.emplace(row.getColumn(0).getInt64(), &evidence[row.getColumn(1).getString()]);
      untriaged.insert(row.getColumn(0).getInt64());
    }
    for (auto row =
             database.query("SELECT bucket, signature FROM briefs GROUP BY bucket, signature "
                            "ORDER BY sum(state <> 'waiting' AND NOT is_listed) = 0, sum(state = "
                            "'reduced') DESC, sum(state <> 'waiting') "
                            "DESC, length(signature), signature");
         row.executeStep();)
      usual.emplace(row.getColumn(0).getInt64(), &evidence[row.getColumn(1).getString()]);
    std::map<std::tuple<Key, Key, std::string>, Evidence*> own;
    for (auto row = database.query("SELECT bucket, case_id, entry, signature FROM briefs WHERE "
                                   "state <> 'waiting'");
         row.executeStep();)
      own[{row.getColumn(0).getInt64(), row.getColumn(1).getInt64(),
           row.getColumn(2).getString()}] = &evidence[row.getColumn(3).getString()];

    for (auto row =
             database.query("SELECT bucket, case_id, entry, build, run, reached FROM "
                            "sightings JOIN (SELECT id, run, "
                            "sum(functions) OVER (ORDER BY run, seed, id) AS reached FROM cases) "
                            "ON id = case_id ORDER BY "
                            "reached, entry");
         row.executeStep();) {
      Key bucket = row.getColumn(0).getInt64();
      std::pair<Key, std::string> function{row.getColumn(1).getInt64(),
                                           row.getColumn(2).getString()};
      auto failure = own.find({bucket, function.first, function.second});
      Evidence& each = failure == own.end() ? *usual.at(bucket) : *failure->second;
      if (each.finding.count == 0) {
        each.firstRun = row.getColumn(4).getInt64();
        each.finding.functionsBefore = row.getColumn(5).getInt64();
      }
      each.finding.count += std::exchange(each.lastFunction, function) != function ? 1 : 0;
      each.failing.insert(row.getColumn(3).getInt64());
      each.buckets.insert(bucket);
      if (failure == own.end() && untriaged.contains(bucket))
        each.matches[row.getColumn(3).getInt64()].emplace();
    }
  }

  void readReplays() {
    for (auto row = database.query("SELECT signature, r.build, outcome FROM replays r JOIN briefs "
                                   "ON id = specimen");
         row.executeStep();) {
      Evidence& each = evidence[row.getColumn(0).getString()];
      std::string outcome = row.getColumn(2);
      (outcome == "fails"   ? each.failing
       : outcome == "right" ? each.right
                            : each.unsure)
          .insert(row.getColumn(1).getInt64());
    }
  }

  /// To list a finding's own case accepts the finding as it stood, until experiments have held it
  /// to the new list.
  void readMatches() {
    SQLite::Statement row = database.query(
        "SELECT signature, t.build, bugs, list, iif(state = 'waiting', '', source) FROM (SELECT "
        "specimen, build FROM matches UNION SELECT specimen, build FROM replays WHERE outcome = "
        "'fails') t LEFT JOIN matches USING (specimen, build) JOIN specimens ON id = specimen");
    auto text = [&](int column) { return row.getColumn(column).getString(); };
    std::map<std::pair<std::string, std::string>, std::string> accepted;
    while (row.executeStep())
      if (const known::Bug* same = named(nameOfCase(text(4)));
          same && text(2).empty() && triage::mayFailAs(*same, text(0)))
        accepted[{text(0), text(3)}] = same->name;
    for (row.reset(); row.executeStep();) {
      std::string bugs = text(2).empty() ? accepted[{text(0), text(3)}] : text(2);
      for (llvm::StringRef name : llvm::split(bugs, ' '))
        evidence[text(0)].matches[row.getColumn(1).getInt64()].emplace(name);
    }
  }

  const known::Bug* named(const std::string& name) const {
    auto found = std::ranges::find(listed, name, &known::Bug::name);
    return name.empty() || found == listed.end() ? nullptr : *found;
  }

  /// Follows one name through its builds.
  Standing standingOf(const Evidence& each, const BuildRow& present) {
    Standing standing{present.build.compiler};
    const BuildRow* lastGood = nullptr;
    const BuildRow* turn = nullptr; // Where the state last changed.
    State state = State::Right;
    for (const BuildRow& row : builds) {
      bool isBad = state == State::Fails || state == State::Returned;
      if (row.build.compiler != standing.compiler)
        continue;
      if (each.failing.contains(row.id) && !isBad) {
        state = state == State::Fixed ? State::Returned : State::Fails;
        standing.firstBad = row.build;
        standing.lastGood = lastGood ? std::optional(lastGood->build) : std::nullopt;
        standing.fixedIn.reset();
        turn = &row;
      } else if (!each.failing.contains(row.id) && isRight(each, row)) {
        lastGood = &row;
        if (isBad) {
          state = State::Fixed;
          standing.fixedIn = row.build;
          turn = &row;
        }
      }
    }
    bool isJudged = each.failing.contains(present.id) || isRight(each, present);
    standing.state = isJudged ? state : State::NotSettled;
    auto& changed = state == State::Fixed ? campaign.changes.fixed : campaign.changes.returned;
    if (turn && turn->firstRun == latestRun && state != State::Fails && !each.isFlaky &&
        !llvm::is_contained(changed, each.finding.signature))
      changed.push_back(each.finding.signature);
    return standing;
  }

  static bool isRight(const Evidence& each, const BuildRow& row) {
    return each.right.contains(row.id) && !each.unsure.contains(row.id);
  }

  /// Those that met the fault. If none did, it was met before, and then those that have the build.
  std::vector<const Shard*> shardsThatJudge(const Evidence& each, const BuildRow& present) const {
    std::vector<const Shard*> met;
    std::vector<const Shard*> all;
    for (const Shard& shard : shards) {
      if (llvm::none_of(builds, [&](const BuildRow& row) {
            return row.build.compiler == present.build.compiler && shard.builds.contains(row.id);
          }))
        continue;
      all.push_back(&shard);
      if (llvm::any_of(each.buckets, [&](Key bucket) { return shard.buckets.contains(bucket); }))
        met.push_back(&shard);
    }
    return met.empty() ? all : met;
  }

  Status statusOf(const Evidence& each, const Standing& standing, const BuildRow& present) const {
    std::vector<const Shard*> judges = shardsThatJudge(each, present);
    auto allExcuse = [&](bool hasReturned) {
      return !judges.empty() && llvm::all_of(judges, [&](const Shard* shard) {
        auto lists = [&](llvm::function_ref<bool(const known::Bug&)> isIt) {
          return llvm::any_of(shard->known, [&](const known::Bug& bug) {
            return (bug.mayReturn || !hasReturned) && isIt(bug) &&
                   excuses(bug, standing.compiler, present.majorVersion);
          });
        };
        auto listsByName = [&](const std::string& name) {
          return !name.empty() && lists([&](const known::Bug& bug) { return bug.name == name; });
        };
        auto matched = each.matches.find(present.id);
        return (matched != each.matches.end() && llvm::all_of(matched->second, listsByName)) ||
               lists([&](const known::Bug& bug) {
                 return describes(bug, each.finding.signature, each.finding.isReduced);
               });
      });
    };
    bool isExcused = allExcuse(/*hasReturned=*/false);
    if (standing.state == State::Right || !standing.firstBad)
      return Status::NotTested;
    if (standing.state == State::Fixed)
      return Status::Fixed;
    if (each.isFlaky)
      return isExcused ? Status::Known : Status::Flaky;
    if (standing.state == State::Returned && !allExcuse(/*hasReturned=*/true))
      return Status::Returned;
    if (isExcused)
      return Status::Known;
    return standing.state == State::NotSettled ? Status::NotSettled : Status::New;
  }

  /// Of those whose patterns match, the first that excuses the most builds that fail.
  const known::Bug* entryWithPatternFor(const Evidence& each) const {
    const known::Bug* best = nullptr;
    ptrdiff_t most = -1;
    for (const known::Bug& bug : llvm::make_pointee_range(listed)) {
      if (!describes(bug, each.finding.signature, each.finding.isReduced))
        continue;
      ptrdiff_t excused = llvm::count_if(builds, [&](const BuildRow& row) {
        return each.failing.contains(row.id) && excuses(bug, row.build.compiler, row.majorVersion);
      });
      if (excused > most)
        std::tie(best, most) = std::pair(&bug, excused);
    }
    return best;
  }

  /// Those that it is on the latest build of each compiler that has failed it.
  std::vector<const known::Bug*> bugsOf(const Evidence& each) const {
    std::set<std::string> compilers;
    std::set<std::string> names;
    for (const BuildRow& row : llvm::reverse(builds))
      if (each.failing.contains(row.id) && compilers.insert(row.build.compiler).second) {
        if (!each.matches.contains(row.id))
          return {};
        names.merge(std::set(each.matches.at(row.id)));
      }
    std::vector<const known::Bug*> bugs;
    bugs.reserve(names.size());
    for (const std::string& name : names)
      bugs.push_back(named(name));
    return llvm::is_contained(bugs, nullptr) ? decltype(bugs)() : bugs;
  }

  void name(Evidence& each) const {
    Finding& finding = each.finding;
    std::vector<const known::Bug*> bugs = bugsOf(each);
    if (!bugs.empty()) {
      finding.matchedBy = finding.signature.ends_with(bugs[0]->name) ? "model" : "reproducer";
    } else if (const known::Bug* bug = entryWithPatternFor(each)) {
      finding.matchedBy = "pattern";
      bugs = {bug};
    }
    for (const known::Bug* bug : bugs)
      for (auto [text, part] :
           {std::pair(&finding.title, &bug->title), {&finding.tracker, &bug->tracker}})
        *text += (text->empty() || part->empty() ? "" : "; ") + *part;
  }

  Finding conclude(Evidence& each) {
    Finding& finding = each.finding;
    finding.status = Status::NotTested;
    for (const BuildRow& row : builds) {
      if (each.failing.contains(row.id) &&
          !llvm::is_contained(finding.compilers, row.build.compiler))
        finding.compilers.push_back(row.build.compiler);
      if (!row.isPresent)
        continue;
      Standing standing = standingOf(each, row);
      Status status = statusOf(each, standing, row);
      finding.status = std::min(finding.status, status);
      standing.failsCampaign = status <= Status::New;
      if (standing.firstBad || each.right.contains(row.id) || each.unsure.contains(row.id))
        finding.standings.push_back(std::move(standing));
    }
    name(each);
    if (each.firstRun == latestRun)
      campaign.changes.appeared.push_back(finding.signature);
    return finding;
  }

  Database& database;
  known::Bugs given;
  std::vector<Shard> shards;
  std::vector<const known::Bug*> listed; ///< Of all shards. They give titles, and excuse nothing.
  records::Campaign campaign;
  int64_t latestRun = 0;
  std::vector<BuildRow> builds;
  std::map<std::string, Evidence> evidence;
};

/// What one campaign did not meet may merely be rare, so only a replay makes a finding fixed.
records::Changes compare(const records::Campaign& previous, const records::Campaign& present) {
  records::Changes changes{true};
  for (const Finding& finding : present.findings) {
    auto old = std::ranges::find(previous.findings, finding.signature, &Finding::signature);
    if (old == previous.findings.end())
      changes.appeared.push_back(finding.signature);
    else if ((old->status == Status::Fixed) != (finding.status == Status::Fixed))
      (old->status == Status::Fixed ? changes.returned : changes.fixed)
          .push_back(finding.signature);
  }
  return changes;
}

} // namespace

records::Campaign readCampaign(const std::string& folder, const ReportOptions& options) {
  Database database(folder, Database::Access::Read);
  SQLite::Transaction snapshot(database);
  records::Campaign campaign = Overview(database, options.known).read();
  if (options.previous)
    campaign.changes = compare(readCampaign(*options.previous), campaign);
  return campaign;
}

} // namespace unwindle::campaign
