#pragma once

// The tables of a campaign. Rows are keyed by their contents, so that adding one again, after a
// crash or from another shard, changes nothing.

namespace unwindle::campaign::schema {

constexpr int format = 5;

/// Those that format 4 has too.
constexpr const char* tables = R"sql(
-- One use of a budget, in however many starts; or merges in a row.
CREATE TABLE runs (id INTEGER PRIMARY KEY, first_seed INTEGER NOT NULL, next_seed INTEGER NOT NULL,
  functions INTEGER NOT NULL DEFAULT 0, seconds REAL NOT NULL DEFAULT 0,
  finished INTEGER NOT NULL DEFAULT 0);
-- What each name has stood for in each run. `prefix` starts each signature of the compiler.
CREATE TABLE builds (position INTEGER PRIMARY KEY, id INTEGER NOT NULL, name TEXT NOT NULL,
  command TEXT NOT NULL, version TEXT NOT NULL, major INTEGER NOT NULL, fingerprint TEXT NOT NULL,
  prefix TEXT NOT NULL, first_seen TEXT NOT NULL, first_run INTEGER NOT NULL);
CREATE TABLE cases (position INTEGER PRIMARY KEY, id INTEGER NOT NULL UNIQUE, seed INTEGER NOT NULL,
  functions INTEGER NOT NULL, run INTEGER NOT NULL);
CREATE TABLE checks (case_id INTEGER, build INTEGER, depth TEXT, results INTEGER NOT NULL,
  unsettled INTEGER NOT NULL, paths INTEGER NOT NULL,
  PRIMARY KEY (case_id, build, depth)) WITHOUT ROWID;
-- Of a check's unsettled results, those that only differ under an unsettled rule.
CREATE TABLE disputes (case_id INTEGER, build INTEGER, depth TEXT, results INTEGER NOT NULL,
  PRIMARY KEY (case_id, build, depth)) WITHOUT ROWID;
-- How the results of a check stand beside those of the build's baseline.
CREATE TABLE comparisons (case_id INTEGER, build INTEGER, depth TEXT, change TEXT,
  results INTEGER NOT NULL, PRIMARY KEY (case_id, build, depth, change)) WITHOUT ROWID;
-- A bucket is an unrefined signature with the builds of one program that show it together.
CREATE TABLE sightings (bucket INTEGER, case_id INTEGER, entry TEXT, build INTEGER,
  PRIMARY KEY (bucket, case_id, entry, build)) WITHOUT ROWID;
-- The sightings that are kept whole. `source`, `result` and `signature` are replaced on reduction.
CREATE TABLE specimens (id INTEGER PRIMARY KEY, bucket INTEGER NOT NULL, case_id INTEGER NOT NULL,
  entry TEXT NOT NULL, build INTEGER NOT NULL, compiler TEXT NOT NULL, by_proof INTEGER NOT NULL,
  file TEXT NOT NULL, original TEXT NOT NULL, source TEXT NOT NULL, result TEXT NOT NULL,
  signature TEXT NOT NULL,
  state TEXT NOT NULL CHECK (state IN ('waiting', 'reduced', 'flaky', 'outdated')),
  blame TEXT, reproducer TEXT);
CREATE TABLE replays (specimen INTEGER, build INTEGER,
  outcome TEXT NOT NULL CHECK (outcome IN ('fails', 'right', 'not-settled')),
  PRIMARY KEY (specimen, build)) WITHOUT ROWID;
-- The features that a random case drew.
CREATE TABLE features (case_id INTEGER PRIMARY KEY, names TEXT NOT NULL);
-- For each situation, the first few cases of each run that ran a cleanup in it.
CREATE TABLE coverage (cleanup TEXT, exit TEXT, construct TEXT, run INTEGER, case_id INTEGER,
  PRIMARY KEY (cleanup, exit, construct, run, case_id)) WITHOUT ROWID;
-- Consecutive programs of an enumeration, out of the `total` that have their size.
CREATE TABLE stretches (build INTEGER, family TEXT, size INTEGER, first INTEGER, count INTEGER,
  grade TEXT CHECK (grade IN ('wrong', 'run', 'proved')), total INTEGER NOT NULL,
  PRIMARY KEY (build, family, size, first, count, grade)) WITHOUT ROWID;
)sql";

/// What a folder is judged by. `{0}` is TEMP for a reader of format 4, which changes no file.
constexpr const char* shardTables = R"sql(
-- Each start of `fuzz`, be it this folder's own or merged into it. It is current until a later run
-- of its folder, or of this one, supersedes it. `known` is its list of known bugs, as TOML.
CREATE {0} TABLE shards (id TEXT PRIMARY KEY, is_current INTEGER NOT NULL, seconds REAL NOT NULL,
  finished INTEGER NOT NULL, known TEXT NOT NULL);
-- What such a run checked on a build. `generated` leaves out the results of the corpus, and
-- `unsettled` takes in `disputed`. The last three are the first result that was not settled.
CREATE {0} TABLE tallies (shard TEXT, build INTEGER, results INTEGER NOT NULL DEFAULT 0,
  generated INTEGER NOT NULL DEFAULT 0, unsettled INTEGER NOT NULL DEFAULT 0,
  disputed INTEGER NOT NULL DEFAULT 0, paths INTEGER NOT NULL DEFAULT 0,
  file TEXT, source TEXT, result TEXT, PRIMARY KEY (shard, build));
-- The listed bugs that a specimen is on a build, by experiment: their names, with spaces between.
-- `list` is the key of the list that it was held to.
CREATE {0} TABLE matches (specimen INTEGER, build INTEGER, list INTEGER NOT NULL, bugs TEXT NOT NULL,
  PRIMARY KEY (specimen, build));
-- Specimens past the first few of their bucket. They are reduced only if those are listed bugs.
CREATE {0} TABLE spares (specimen INTEGER PRIMARY KEY);
-- The buckets that a merged shard had. Only its own list of known bugs can excuse them.
CREATE {0} TABLE shard_buckets (shard TEXT, bucket INTEGER, PRIMARY KEY (shard, bucket));
)sql";

/// Format 4 does not say which run made a check, so that goes by the seeds.
constexpr const char* fillFromFormat4 = R"sql(
CREATE TEMP VIEW old_runs AS SELECT *, id = (SELECT max(id) FROM runs) AS is_current,
    printf('%d %d %d %d %.9f %d %s', id, first_seed, next_seed, functions, seconds, length(known),
           (SELECT min(first_seen || id) FROM builds)) AS shard
  FROM runs;
INSERT INTO shards SELECT shard, is_current, seconds, finished, known FROM old_runs;
INSERT OR IGNORE INTO tallies (shard, build)
  SELECT shard, builds.id FROM builds JOIN old_runs r ON r.id = last_run WHERE is_current;
UPDATE tallies SET (results, generated, unsettled, disputed, paths) = (
  SELECT total(k.results), total(k.results), total(k.unsettled), total(d.results), total(k.paths)
  FROM checks k LEFT JOIN disputes d USING (case_id, build, depth)
    JOIN cases c ON c.id = k.case_id JOIN old_runs r ON r.is_current
  WHERE k.build = tallies.build AND (c.run = r.id OR c.seed BETWEEN first_seed AND next_seed - 1));
UPDATE tallies SET (file, source, result) =
    (SELECT file, source, result FROM doubts WHERE doubts.build = tallies.build)
  WHERE unsettled <> 0;
DROP VIEW old_runs;
)sql";

constexpr const char* dropFromFormat4 = R"sql(
DROP VIEW ranked;
DROP TABLE doubts;
ALTER TABLE runs DROP COLUMN known;
ALTER TABLE builds DROP COLUMN last_run;
)sql";

/// The build that each name stands for now: its latest, if a current shard has the name.
constexpr const char* presentBuilds = R"sql(
CREATE TEMP VIEW present_builds AS SELECT * FROM builds
  WHERE position IN (SELECT max(position) FROM builds GROUP BY name) AND name IN (
    SELECT name FROM builds JOIN tallies ON build = builds.id JOIN shards ON shards.id = shard
    WHERE is_current);
-- A shard whose command has another build since is a past night.
CREATE TEMP VIEW live_tallies AS SELECT t.*, name, finished FROM tallies t
    JOIN shards ON shards.id = shard JOIN builds ON builds.id = build
  WHERE is_current AND position IN (SELECT max(position) FROM builds GROUP BY name, command);
)sql";

/// It takes `isUnexplainedStoredFailure`.
constexpr const char* briefs = R"sql(
CREATE TEMP VIEW briefly AS SELECT id, bucket, case_id, entry, compiler, signature, state,
    length(source) AS size, instr(source, '<coroutine>') > 0 AS is_coroutine,
    blame IS NOT NULL AS is_explained, id IN spares AS is_spare,
    coalesce((SELECT min(bugs <> '') FROM matches WHERE specimen = id), 0) AS is_listed
  FROM specimens;
CREATE TEMP TABLE briefs AS SELECT * FROM briefly;
CREATE UNIQUE INDEX briefs_by_id ON briefs (id);
CREATE INDEX briefs_by_bucket ON briefs (bucket);
CREATE TEMP TRIGGER brief_added AFTER INSERT ON specimens BEGIN
  INSERT INTO briefs SELECT * FROM briefly WHERE id = new.id;
END;
CREATE TEMP TRIGGER brief_changed AFTER UPDATE ON specimens BEGIN
  REPLACE INTO briefs SELECT * FROM briefly WHERE id = new.id;
END;
CREATE TEMP TRIGGER brief_matched AFTER INSERT ON matches BEGIN
  REPLACE INTO briefs SELECT * FROM briefly WHERE id = new.specimen;
END;
-- The specimens, those that stand best for a signature first.
CREATE TEMP VIEW ranked AS SELECT *,
    row_number() OVER (PARTITION BY signature
                       ORDER BY state = 'waiting' AND NOT ({}), is_listed,
                       state <> 'reduced', state <> 'outdated',
                       size, id) AS rank,
    row_number() OVER (PARTITION BY signature, compiler
                       ORDER BY state = 'waiting', is_listed, state <> 'reduced', size, id) AS rank_for_compiler
  FROM briefs s;
)sql";

} // namespace unwindle::campaign::schema
