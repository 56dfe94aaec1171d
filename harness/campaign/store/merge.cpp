// Wherever two shards have a row with one key, a fixed order says which stays. So neither the order
// of the shards matters, nor the number of calls.

#include "harness/campaign/campaign.h"
#include "harness/campaign/store/database.h"
#include "oracle/input_error.h"

namespace unwindle::campaign {

namespace {

// Each of these runs on a shard's own connection, to which the folder is attached as `merged`.

/// Whether the shard is a later night: it has a later run or build than each current shard.
constexpr const char* supersedesAll = R"sql(
SELECT NOT EXISTS (
  SELECT 1 FROM merged.shards s JOIN merged.tallies t ON t.shard = s.id
    JOIN merged.builds b ON b.id = t.build
  WHERE s.is_current AND s.id NOT IN (SELECT id FROM incoming WHERE NOT is_current)
    AND b.position IN (SELECT max(position) FROM merged.builds GROUP BY name)
    AND NOT EXISTS (SELECT 1 FROM present_builds p
                    WHERE p.name = b.name AND p.command = b.command AND p.id <> b.id
                      AND p.first_seen > b.first_seen))
)sql";

constexpr const char* copyShards = R"sql(
CREATE TEMP TABLE further AS SELECT i.* FROM incoming i JOIN merged.shards m USING (id)
  WHERE (i.finished, i.seconds) > (m.finished, m.seconds);
UPDATE merged.shards SET (seconds, finished, known) =
    (SELECT seconds, finished, known FROM further f WHERE f.id = shards.id)
  WHERE id IN (SELECT id FROM further);
UPDATE merged.shards SET is_current = 0 WHERE id IN (SELECT id FROM incoming WHERE NOT is_current);
REPLACE INTO merged.tallies SELECT * FROM tallies WHERE shard IN (SELECT id FROM further);
INSERT OR IGNORE INTO merged.shard_buckets SELECT * FROM shard_buckets;
INSERT OR IGNORE INTO merged.shard_buckets
  SELECT id, bucket FROM incoming, (SELECT DISTINCT bucket FROM main.sightings)
  WHERE is_current AND NOT EXISTS (SELECT 1 FROM shard_buckets);
)sql";

// Shards ran side by side, so the run's time is that of the longest.
constexpr const char* copyRows = R"sql(
CREATE TEMP VIEW now AS SELECT max(id) AS run FROM merged.runs;
UPDATE merged.runs SET
    first_seed = min(first_seed, (SELECT min(first_seed) FROM main.runs)),
    next_seed = max(next_seed, (SELECT max(next_seed) FROM main.runs)),
    seconds = max(seconds, (SELECT total(seconds) FROM main.runs))
  WHERE id = (SELECT run FROM now);

CREATE TEMP TABLE all_builds AS
  SELECT id, name, command, version, major, fingerprint, prefix, first_seen, min(first_run)
  FROM (SELECT id, name, command, version, major, fingerprint, prefix, first_seen, first_run
          FROM merged.builds
        UNION ALL
        SELECT id, name, command, version, major, fingerprint, prefix, first_seen, run
          FROM main.builds, now)
  GROUP BY first_seen, name, id;
DELETE FROM merged.builds;
INSERT INTO merged.builds SELECT NULL, * FROM all_builds ORDER BY first_seen, name, id;

INSERT INTO merged.cases SELECT NULL, id, seed, functions, now.run FROM main.cases, now WHERE true
  ON CONFLICT (id) DO UPDATE SET seed = min(seed, excluded.seed);
CREATE TEMP TABLE better AS SELECT case_id, build, depth
  FROM main.checks s LEFT JOIN merged.checks m USING (case_id, build, depth)
  WHERE m.paths IS NULL OR (s.paths, m.unsettled, s.results) > (m.paths, s.unsettled, m.results);
REPLACE INTO merged.checks SELECT * FROM main.checks NATURAL JOIN better;
DELETE FROM merged.disputes WHERE (case_id, build, depth) IN better;
INSERT INTO merged.disputes SELECT * FROM main.disputes NATURAL JOIN better;
DELETE FROM merged.comparisons WHERE (case_id, build, depth) IN better;
INSERT INTO merged.comparisons SELECT * FROM main.comparisons NATURAL JOIN better;

REPLACE INTO merged.specimens SELECT s.* FROM main.specimens s LEFT JOIN merged.specimens m USING (id)
  WHERE m.id IS NULL OR
    (s.state = 'reduced', s.state <> 'waiting', s.blame IS NOT NULL, -length(s.source), s.source,
     s.state, s.signature, s.result, s.blame) >
    (m.state = 'reduced', m.state <> 'waiting', m.blame IS NOT NULL, -length(m.source), m.source,
     m.state, m.signature, m.result, m.blame);
-- By their names, a failure comes before a doubt, and that before a pass.
INSERT INTO merged.replays SELECT * FROM main.replays WHERE true
  ON CONFLICT DO UPDATE SET outcome = min(outcome, excluded.outcome);

-- No match comes before any.
INSERT INTO merged.matches SELECT * FROM matches WHERE true ON CONFLICT DO UPDATE SET
  (bugs, list) = (excluded.bugs, excluded.list) WHERE (excluded.bugs, excluded.list) < (bugs, list);
INSERT OR IGNORE INTO merged.spares SELECT * FROM spares;

INSERT OR IGNORE INTO merged.sightings SELECT * FROM main.sightings;
INSERT OR IGNORE INTO merged.features SELECT * FROM main.features;
INSERT OR IGNORE INTO merged.stretches SELECT * FROM main.stretches;
INSERT OR IGNORE INTO merged.coverage SELECT cleanup, exit, construct, c.run, case_id
  FROM main.coverage JOIN merged.cases c ON c.id = case_id;
)sql";

/// The folder's own run of `fuzz` becomes one of its shards.
constexpr const char* keepOwnBuckets = R"sql(
INSERT INTO shard_buckets SELECT id, bucket FROM shards, (SELECT DISTINCT bucket FROM sightings)
  WHERE is_current AND NOT EXISTS (SELECT 1 FROM shard_buckets)
)sql";

void withShard(const std::string& shard, const Database& merged,
               llvm::function_ref<void(Database&)> change) {
  Database database(shard, Database::Access::Read);
  database.change("ATTACH ? AS merged", merged.getFilename());
  SQLite::Transaction transaction(database);
  // Its campaign may be running, and this is what the transaction sees of it.
  database.exec("CREATE TEMP TABLE incoming AS SELECT * FROM shards");
  change(database);
  transaction.commit();
}

} // namespace

void mergeCampaigns(const std::string& folder, std::span<const std::string> shards) {
  for (const std::string& shard : shards) {
    Database isCampaign(shard, Database::Access::Read);
    if (std::error_code isAbsent; std::filesystem::equivalent(shard, folder, isAbsent))
      throw InputError("'" + shard + "' cannot be merged into itself");
  }
  FileLock lock = claim(folder);
  Database merged(folder, Database::Access::Write);
  // A merge has no functions of its own, and is never resumed as a run is.
  bool isNewRun =
      merged.number("SELECT finished AND functions = 0 FROM runs ORDER BY id DESC") == 0;
  for (const std::string& shard : shards)
    withShard(shard, merged,
              [&](Database& database) { isNewRun |= database.number(supersedesAll) != 0; });

  SQLite::Transaction start(merged);
  merged.exec(keepOwnBuckets);
  if (isNewRun)
    merged.change("INSERT INTO runs (first_seed, next_seed, finished) SELECT ?, "
                  "coalesce(max(next_seed), 0), 1 FROM runs",
                  INT64_MAX);
  // A shard that is announced and not yet copied is an unfinished one, so a kill shows.
  for (const std::string& shard : shards) {
    Database database(shard, Database::Access::Read);
    for (auto row = database.query("SELECT id, is_current, finished, seconds FROM shards");
         row.executeStep();)
      merged.change("INSERT INTO shards VALUES (?1, ?2, -1, 0, '') ON CONFLICT DO UPDATE SET "
                    "finished = 0, seconds = -1 WHERE (?3, ?4) > (finished, seconds)",
                    row.getColumn(0).getString(), row.getColumn(1).getInt(),
                    row.getColumn(2).getInt(), row.getColumn(3).getDouble());
  }
  start.commit();
  publishCampaign(folder);

  for (const std::string& shard : shards)
    withShard(shard, merged, [](Database& database) {
      database.exec(copyShards);
      database.exec(copyRows);
    });
}

} // namespace unwindle::campaign
