#include "harness/campaign/store/store.h"

#include "harness/triage/identity/signature.h"
#include "reports/records/json_reader.h"
#include "reports/render/json.h"

#include <fmt/format.h>

#include <SQLiteCpp/Savepoint.h>
#include <bit>
#include <cmath>
#include <random>

namespace unwindle::campaign {

namespace {

constexpr std::array stateNames{"waiting", "reduced", "flaky", "outdated"};
constexpr std::array outcomeNames{"fails", "right", "not-settled"};

int64_t stored(uint64_t number) { return static_cast<int64_t>(number); }

/// After the first few, the 16th, the 64th and so on: a rare cause may hide behind a common one.
bool isSampled(uint64_t ordinal, unsigned firstFew) {
  return ordinal <= firstFew ||
         (ordinal >= 16 && std::has_single_bit(ordinal) && std::countr_zero(ordinal) % 2 == 0);
}

size_t lengthOf(const triage::Fault& fault) {
  return fault.result.differences.empty() ? 0 : fault.result.differences[0].expected.size();
}

/// A signature up to its symptom.
std::string ruleAndSymptomOf(llvm::StringRef signature) {
  llvm::SmallVector<llvm::StringRef> parts;
  signature.split(parts, '/');
  return llvm::join(llvm::ArrayRef(parts).take_front(4), "/");
}

Key keyOfList(const Settings& settings) {
  std::string text = printKnownBugs(settings);
  for (const known::Bug& bug : settings.allKnown())
    text += fmt::format(" {} {}", bug.name, bug.cases.size());
  return keyOf(text);
}

/// A new finding is explained at once: that is quick, and may show it to be a variant of another.
int stageOf(const Store::TriageTask& task) {
  switch (task.kind) {
  case Store::TriageTask::Kind::Replay: return 0;
  case Store::TriageTask::Kind::Explain: return task.mayBeKnown ? 4 : 1;
  case Store::TriageTask::Kind::Reduce: break;
  }
  return task.mayBeKnown ? 3 : 2;
}

} // namespace

Store::Store(const Settings& settings)
    : settings(settings), lock(claim(settings.folder)),
      database(settings.folder, Database::Access::Write), list(keyOfList(settings)) {
  database.keepBriefs();
}

Store::Run Store::beginRun(std::optional<uint64_t> seed) {
  SQLite::Transaction transaction(database, SQLite::TransactionBehavior::IMMEDIATE);
  SQLite::Statement last = database.query("SELECT id, first_seed, next_seed, functions, seconds, "
                                          "finished FROM runs ORDER BY id DESC LIMIT 1");
  // An enumeration starts with its smallest programs.
  Run run{1, 0, settings.sources.exhaustive ? 0 : std::random_device()(), 0, {}};
  bool resumes = false;
  if (last.executeStep()) {
    run = {last.getColumn(0).getInt64(), static_cast<uint64_t>(last.getColumn(1).getInt64()),
           static_cast<uint64_t>(last.getColumn(2).getInt64()),
           static_cast<uint64_t>(last.getColumn(3).getInt64()),
           Seconds(last.getColumn(4).getDouble())};
    resumes =
        last.getColumn(5).getInt() == 0 && (!seed || stored(*seed) == last.getColumn(1).getInt64());
    run.id += resumes ? 0 : 1;
  }
  last.reset();
  if (!resumes) {
    uint64_t first = seed.value_or(run.nextSeed);
    run = {run.id, first, first, 0, {}};
    database.change("INSERT INTO runs (id, first_seed, next_seed) VALUES (?1, ?2, ?2)", run.id,
                    stored(run.nextSeed));
    database.exec("DELETE FROM replays WHERE outcome = 'not-settled'");
  }
  // A resumed run is a new shard too, since a copy of the folder may go on in another way.
  shard = database.execAndGet("SELECT hex(randomblob(16))").getString();
  if (resumes)
    database.change(
        "INSERT INTO tallies SELECT ?, build, results, generated, unsettled, disputed, paths, "
        "file, source, result FROM tallies JOIN shards ON id = shard WHERE is_current",
        shard);
  database.exec("UPDATE shards SET is_current = 0, known = ''; DELETE FROM shard_buckets");
  database.change("INSERT INTO shards VALUES (?, 1, ?, 0, ?)", shard, run.spent.count(),
                  printKnownBugs(settings));
  transaction.commit();
  return run;
}

void Store::registerBuilds(const Run& run, const CompilerBuilds& builds) {
  SQLite::Transaction transaction(database, SQLite::TransactionBehavior::IMMEDIATE);
  for (const CompilerBuild& compilerBuild : builds) {
    const driver::Compiler& compiler = compilerBuild.compiler;
    database.change("INSERT OR IGNORE INTO tallies (shard, build) VALUES (?, ?)", shard,
                    compilerBuild.id);
    // A build that is unchanged gets a row too, so that a merge knows which one ran last.
    database.change("INSERT INTO builds VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, "
                    "strftime('%Y-%m-%dT%H:%M:%fZ'), ?)",
                    compilerBuild.id, compilerBuild.name, compiler.command(), compiler.version(),
                    triage::toolchainOf({}, compiler).majorVersion, compilerBuild.fingerprint,
                    triage::signaturePrefixOf(compiler), run.id);
  }
  transaction.commit();
}

void Store::noteProgress(const Run& run, bool isFinished) {
  SQLite::Savepoint both(database, "progress");
  database.change("UPDATE shards SET seconds = ?, finished = ? WHERE id = ?", run.spent.count(),
                  isFinished ? 1 : 0, shard);
  database.change(
      "UPDATE runs SET next_seed = ?, functions = ?, seconds = ?, finished = ? WHERE id = ?",
      stored(run.nextSeed), stored(run.functions), run.spent.count(), isFinished ? 1 : 0, run.id);
  both.release();
}

std::string Store::depth() const {
  return fmt::format("{}{}", settings.paths, settings.proves ? "+proof" : "");
}

std::optional<random::CaseOptions> Store::optionsFor(const Run& run, uint64_t seed) {
  uint64_t needed = horizonOf(seed - run.firstSeed);
  if (run.nextSeed - run.firstSeed < needed)
    return std::nullopt;
  if (std::exchange(horizon, needed) != needed)
    steering = needed == 0 ? random::Steering() : steeringFrom(database, run.firstSeed, needed);
  random::CaseOptions options = settings.cases;
  options.seed = seed;
  return steering.steer(options);
}

bool Store::hasChecked(const Source& source, const CompilerBuild& compilerBuild) {
  return database.number("SELECT generated FROM tallies WHERE shard = ? AND build = ?", shard,
                         compilerBuild.id) != 0 &&
         database.number(
             "SELECT unsettled = coalesce(d.results, 0) FROM checks LEFT JOIN disputes d "
             "USING (case_id, build, depth) WHERE case_id = ? AND build = ? AND depth = ?",
             keyOf(source.text), compilerBuild.id, depth()) != 0;
}

void Store::record(const Run& run, uint64_t seed, std::span<const JobSummary> summaries) {
  SQLite::Transaction transaction(database, SQLite::TransactionBehavior::IMMEDIATE);
  for (const JobSummary& summary : summaries)
    record(run, seed, summary);
  noteProgress(run, false);
  transaction.commit();
}

void Store::record(const Run& run, uint64_t seed, const JobSummary& summary) {
  const Source& source = summary.job.source;
  Key id = keyOf(source.text);
  database.change("INSERT OR IGNORE INTO cases VALUES (NULL, ?, ?, ?, ?)", id, stored(seed),
                  summary.job.functions, run.id);
  recordHistory(database, id, summary);
  for (const JobSummary::Check& check : summary.checks)
    record(id, summary.job, check);

  // The functions of one case share its classes, so one from each case is enough for a sample.
  std::map<Key, const JobSummary::Occurrence*> shortest;
  const std::vector<JobSummary::Occurrence>& occurrences = summary.occurrences;
  for (const JobSummary::Occurrence& occurrence : occurrences) {
    for (const CompilerBuild* compilerBuild : occurrence.compilers)
      database.change("INSERT OR IGNORE INTO sightings VALUES (?, ?, ?, ?)", occurrence.bucket, id,
                      occurrence.fault.result.entry, compilerBuild->id);
    if (auto& best = shortest[occurrence.bucket];
        !best || lengthOf(occurrence.fault) < lengthOf(best->fault))
      best = &occurrence;
  }
  for (const JobSummary::Occurrence& occurrence : occurrences) {
    Key bucket = occurrence.bucket;
    if (!occurrence.bug.empty()) {
      if (database.number("SELECT 1 FROM briefs WHERE bucket = ?", bucket) == 0)
        keep(source, id, occurrence, false);
    } else if (&occurrence == shortest[bucket] &&
               isSampled(
                   database.number("SELECT count(DISTINCT case_id) FROM sightings WHERE bucket = ?",
                                   bucket),
                   settings.reductions)) {
      keep(source, id, occurrence, false);
    } else if (database.number(
                   "SELECT 1 FROM briefs WHERE bucket = ? AND state <> 'waiting' AND NOT is_listed",
                   bucket) == 0) {
      keep(source, id, occurrence, true);
    }
  }
}

void Store::record(Key caseId, const Job& job, const JobSummary::Check& check) {
  database.change("REPLACE INTO checks VALUES (?, ?, ?, ?, ?, ?)", caseId, check.build, depth(),
                  check.results, check.unsettled, check.paths);
  for (const char* table : {"disputes", "comparisons"})
    database.change(
        fmt::format("DELETE FROM {} WHERE case_id = ? AND build = ? AND depth = ?", table).c_str(),
        caseId, check.build, depth());
  if (check.disputed != 0)
    database.change("INSERT INTO disputes VALUES (?, ?, ?, ?)", caseId, check.build, depth(),
                    check.disputed);
  for (auto [change, results] : check.comparisons)
    database.change("INSERT INTO comparisons VALUES (?, ?, ?, ?, ?)", caseId, check.build, depth(),
                    std::string(records::changeNames[core::indexOf(change)]), stored(results));
  recordProgramRanges(database, check.build, job.family, check.programRanges);
  database.change("UPDATE tallies SET results = results + ?, generated = generated + ?, unsettled "
                  "= unsettled + ?, "
                  "disputed = disputed + ?, paths = paths + ? WHERE shard = ? AND build = ?",
                  check.results, job.isOfCorpus ? 0 : check.results, check.unsettled,
                  check.disputed, check.paths, shard, check.build);
  if (check.doubt)
    database.change("UPDATE tallies SET file = ?, source = ?, result = ? WHERE shard = ? AND build "
                    "= ? AND file IS NULL",
                    job.source.path, job.source.text, render::toJson(*check.doubt), shard,
                    check.build);
}

void Store::keep(const Source& source, Key caseId, const JobSummary::Occurrence& occurrence,
                 bool isSpare) {
  const auto& [bucket, compilers, fault, bug] = occurrence;
  Key id = keyOf(fmt::format("{} {} {}", bucket, caseId, fault.result.entry));
  if (database.number("SELECT 1 FROM briefs WHERE id = ?", id) != 0)
    return;
  if (isSpare)
    database.change("INSERT INTO spares VALUES (?)", id);
  if (!bug.empty())
    for (const CompilerBuild* compilerBuild : compilers)
      database.change("REPLACE INTO matches VALUES (?, ?, ?, ?)", id, compilerBuild->id, list, bug);
  database.change("INSERT INTO specimens VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?9, "
                  "?10, ?11, ?12, NULL, NULL)",
                  id, bucket, caseId, fault.result.entry, compilers[0]->id, compilers[0]->name,
                  fault.method == triage::Method::Prove ? 1 : 0, source.path, source.text,
                  render::toJson(fault.result), fault.signature,
                  fault.result.isFlaky ? "flaky" : "waiting");
}

bool Store::mayBeKnown(const std::string& signature, bool isRefined,
                       const CompilerBuild& compilerBuild) {
  auto [answer, isNew] = knownSignatures.try_emplace({signature, isRefined, compilerBuild.id});
  if (isNew)
    answer->second = llvm::any_of(settings.known, [&](const known::Bug& bug) {
      return describes(bug, signature, isRefined) &&
             excuses(bug, compilerBuild.name,
                     triage::toolchainOf({}, compilerBuild.compiler).majorVersion);
    });
  return answer->second;
}

std::vector<Store::TriageTask> Store::tasks(const CompilerBuilds& builds,
                                            const llvm::DenseMap<Key, unsigned>& turns) {
  std::map<std::string, int> reduced;
  for (SQLite::Statement rows =
           database.query("SELECT signature FROM briefs WHERE state <> 'waiting'");
       rows.executeStep();)
    ++reduced[ruleAndSymptomOf(rows.getColumn(0).getText())];
  std::vector<TriageTask> due;
  auto collect = [&](TriageTask::Kind kind, const CompilerBuild& compilerBuild,
                     SQLite::Statement rows) {
    while (rows.executeStep())
      due.push_back(
          {kind, rows.getColumn(0).getInt64(), &compilerBuild, rows.getColumn(1).getInt() == 1,
           mayBeKnown(rows.getColumn(2), kind == TriageTask::Kind::Explain, compilerBuild),
           kind == TriageTask::Kind::Reduce ? reduced[ruleAndSymptomOf(rows.getColumn(2).getText())]
                                            : 0,
           rows.getColumn(3).getDouble()});
  };
  for (const CompilerBuild& compilerBuild : builds)
    collect(TriageTask::Kind::Replay, compilerBuild,
            database.query(
                "SELECT id, 1, signature, 0 FROM ranked WHERE rank_for_compiler = 1 AND state <> "
                "'waiting' AND instr(signature, ?) = 1 AND id NOT IN (SELECT specimen "
                "FROM replays WHERE build = ?)",
                triage::signaturePrefixOf(compilerBuild.compiler), compilerBuild.id));
  // What has failed is held to each new list of known bugs.
  for (const CompilerBuild& compilerBuild : builds)
    collect(
        TriageTask::Kind::Replay, compilerBuild,
        database.query("SELECT id, 1, signature, 0 FROM briefs JOIN replays r ON r.specimen = id "
                       "LEFT JOIN matches m USING (specimen, build) WHERE build = ? AND "
                       "outcome = 'fails' AND state <> 'flaky' AND m.list IS NOT ?",
                       compilerBuild.id, list));
  // A coroutine takes twice as long to reduce, so other stored failures go first.
  const std::string waiting = fmt::format(R"sql(
    SELECT id, is_urgent, signature,
           (SELECT count(*) FROM sightings WHERE bucket = kind) / iif(is_coroutine, 2.0, 1)
    FROM (SELECT s.id, bucket AS kind, signature, compiler, is_coroutine, is_spare, {} AND (
                   EXISTS (SELECT 1 FROM briefs WHERE bucket = s.bucket AND is_listed) OR
                   row_number() OVER (PARTITION BY bucket
                                      ORDER BY is_spare, is_coroutine, position) = 1) AS is_urgent
          FROM briefs s JOIN cases c ON c.id = case_id WHERE state = 'waiting')
    WHERE compiler = ? AND (is_urgent OR NOT is_spare))sql",
                                          isUnexplainedStoredFailure);
  for (const CompilerBuild& compilerBuild : builds)
    collect(TriageTask::Kind::Reduce, compilerBuild,
            database.query(waiting.c_str(), compilerBuild.name));
  for (const CompilerBuild& compilerBuild : builds)
    collect(TriageTask::Kind::Explain, compilerBuild,
            database.query(
                "SELECT id, 1, signature, 0 FROM ranked WHERE rank = 1 AND state = 'reduced' AND "
                "NOT is_explained AND NOT is_listed AND id IN (SELECT specimen FROM replays WHERE "
                "build = ? AND "
                "outcome = 'fails') AND compiler = ?",
                compilerBuild.id, compilerBuild.name));
  // Each kind of fault is reduced once before any is reduced twice. Unknown kinds come first, and
  // then frequent ones. Each of its kin that has been reduced makes a kind count an eighth as much.
  // A few reductions take minutes. They get longer and longer turns, after the others.
  std::ranges::sort(due, {}, [&](const TriageTask& task) {
    return std::tuple(!task.isFirstOfItsKind, turns.lookup(task.failure), stageOf(task),
                      -std::ldexp(task.worth, -3 * task.similarReduced), task.failure,
                      task.compilerBuild);
  });
  return due;
}

StoredFailure Store::failure(Key id) {
  SQLite::Statement row = database.query("SELECT bucket, build, compiler, file, source, signature, "
                                         "result, by_proof, state FROM specimens WHERE id = ?",
                                         id);
  row.executeStep();
  auto text = [&](int column) { return row.getColumn(column).getString(); };
  return {id,
          row.getColumn(0).getInt64(),
          row.getColumn(1).getInt64(),
          text(2),
          {text(3), text(4)},
          {text(5), records::parseResult(text(6)),
           row.getColumn(7).getInt() != 0 ? triage::Method::Prove : triage::Method::Run},
          static_cast<StoredFailure::State>(llvm::find(stateNames, text(8)) - stateNames.begin())};
}

void Store::recordReplay(Key failure, const CompilerBuild& compilerBuild,
                         const triage::Replay& replay) {
  SQLite::Savepoint both(database, "replay");
  // A build that has failed a case once has the fault, whatever it does on another try.
  database.change("INSERT INTO replays VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET outcome = "
                  "excluded.outcome WHERE outcome <> 'fails'",
                  failure, compilerBuild.id, outcomeNames[static_cast<size_t>(replay.outcome)]);
  if (database.number("SELECT outcome = 'fails' FROM replays WHERE specimen = ? AND build = ?",
                      failure, compilerBuild.id) != 0)
    database.change("REPLACE INTO matches VALUES (?, ?, ?, ?)", failure, compilerBuild.id, list,
                    llvm::join(replay.bugs, " "));
  both.release();
}

void Store::recordReduction(
    const StoredFailure& failure,
    std::span<const std::pair<const CompilerBuild*, triage::Replay>> replays) {
  SQLite::Transaction transaction(database, SQLite::TransactionBehavior::IMMEDIATE);
  database.change("UPDATE specimens SET file = ?, source = ?, result = ?, signature = ?, state = ? "
                  "WHERE id = ?",
                  failure.source.path, failure.source.text, render::toJson(failure.fault.result),
                  failure.fault.signature, stateNames[static_cast<size_t>(failure.state)],
                  failure.id);
  for (const auto& [compilerBuild, outcome] : replays)
    recordReplay(failure.id, *compilerBuild, outcome);
  transaction.commit();
}

void Store::recordExplanation(Key failure, const records::Blame& blame,
                              const records::Reproducer& reproducer) {
  database.change("UPDATE specimens SET blame = ?, reproducer = ? WHERE id = ?",
                  render::toJson(blame), render::toJson(reproducer), failure);
}

uint64_t Store::signatureCount() {
  return database.number("SELECT count(DISTINCT signature) FROM briefs WHERE state <> 'waiting'");
}

} // namespace unwindle::campaign
