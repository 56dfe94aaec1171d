#include "harness/campaign/campaign.h"
#include "harness/campaign/database.h"
#include "oracle/input_error.h"

namespace unwindle::harness {

namespace {

// The run is the newest one of `main`. Shards ran side by side, so its time is that of the longest.
constexpr const char* copyShard = R"sql(
CREATE TEMP VIEW IF NOT EXISTS now AS SELECT max(id) AS run FROM main.runs;
UPDATE main.runs SET
    first_seed = min(first_seed, coalesce((SELECT min(first_seed) FROM shard.runs), first_seed)),
    next_seed = max(next_seed, coalesce((SELECT max(next_seed) FROM shard.runs), 0)),
    seconds = max(seconds, (SELECT total(seconds) FROM shard.runs)),
    known = coalesce((SELECT known FROM shard.runs ORDER BY id DESC), known)
  WHERE id = (SELECT run FROM now);
INSERT INTO main.builds SELECT NULL, id, name, command, version, major, fingerprint, prefix,
    first_seen, run, 0
  FROM shard.builds, now WHERE id NOT IN (SELECT id FROM main.builds) ORDER BY position;
UPDATE main.builds SET last_run = (SELECT run FROM now) WHERE name IN
  (SELECT name FROM shard.builds WHERE last_run = (SELECT max(id) FROM shard.runs));
INSERT OR IGNORE INTO main.cases SELECT NULL, id, seed, functions, now.run
  FROM shard.cases, now ORDER BY position;
INSERT OR IGNORE INTO main.checks SELECT * FROM shard.checks;
INSERT OR IGNORE INTO main.sightings SELECT * FROM shard.sightings;
INSERT OR REPLACE INTO main.specimens SELECT * FROM shard.specimens
  WHERE id NOT IN (SELECT id FROM main.specimens WHERE state <> 'waiting');
INSERT OR IGNORE INTO main.replays SELECT * FROM shard.replays;
INSERT OR IGNORE INTO main.doubts SELECT * FROM shard.doubts;
)sql";

constexpr const char* copyHistory = R"sql(
INSERT OR IGNORE INTO main.disputes SELECT * FROM shard.disputes;
INSERT OR IGNORE INTO main.features SELECT * FROM shard.features;
INSERT OR IGNORE INTO main.coverage SELECT cleanup, exit, construct, main.cases.run, case_id
  FROM shard.coverage JOIN main.cases ON id = case_id;
)sql";

} // namespace

void mergeCampaigns(const std::string& folder, std::span<const std::string> shards) {
  std::vector<std::string> paths;
  for (const std::string& shard : shards) {
    paths.push_back(Database(shard, Database::IfAbsent::Refuse).getFilename());
    if (std::error_code isAbsent; std::filesystem::equivalent(shard, folder, isAbsent))
      throw InputError("'" + shard + "' cannot be merged into itself");
  }
  FileLock lock = claim(folder);
  Database database(folder, Database::IfAbsent::Create);
  bool hasRun = false;
  for (const std::string& path : paths) {
    database.change("ATTACH ? AS shard", path);
    SQLite::Transaction transaction(database);
    if (!std::exchange(hasRun, true))
      database.change("INSERT INTO main.runs (first_seed, next_seed, finished) SELECT ?, "
                      "coalesce(max(next_seed), 0), 1 FROM main.runs",
                      INT64_MAX);
    database.exec(copyShard);
    if (database.number("PRAGMA shard.user_version") >= 2)
      database.exec(copyHistory);
    if (database.number("PRAGMA shard.user_version") >= 3)
      database.exec("INSERT OR IGNORE INTO main.stretches SELECT * FROM shard.stretches");
    if (database.number("PRAGMA shard.user_version") >= 4)
      database.exec("INSERT OR IGNORE INTO main.comparisons SELECT * FROM shard.comparisons");
    transaction.commit();
    database.exec("DETACH shard");
  }
}

} // namespace unwindle::harness
