#include "harness/campaign/store.h"

#include "harness/triage/signature.h"
#include "reports/json.h"

#include <fmt/format.h>

#include <SQLiteCpp/Savepoint.h>
#include <bit>
#include <cmath>
#include <random>

namespace unwindle::harness {

namespace {

constexpr std::array stateNames{"waiting", "reduced", "flaky", "outdated"};
constexpr std::array outcomeNames{"fails", "right", "not-settled"};

int64_t stored(uint64_t number) { return static_cast<int64_t>(number); }

/// After the first few, the 16th, the 64th and so on: a rare cause may hide behind a common one.
bool isSampled(uint64_t ordinal, unsigned firstFew) {
  return ordinal <= firstFew ||
         (ordinal >= 16 && std::has_single_bit(ordinal) && std::countr_zero(ordinal) % 2 == 0);
}

size_t lengthOf(const Fault& fault) {
  return fault.result.differences.empty() ? 0 : fault.result.differences[0].expected.size();
}

/// A signature up to its symptom.
std::string kinOf(llvm::StringRef signature) {
  llvm::SmallVector<llvm::StringRef> parts;
  signature.split(parts, '/');
  return llvm::join(llvm::ArrayRef(parts).take_front(4), "/");
}

/// A new finding is explained at once: that is quick, and may show it to be a variant of another.
int stageOf(const Store::Chore& chore) {
  switch (chore.kind) {
  case Store::Chore::Kind::Replay: return 0;
  case Store::Chore::Kind::Explain: return chore.mayBeKnown ? 4 : 1;
  case Store::Chore::Kind::Study: break;
  }
  return chore.mayBeKnown ? 3 : 2;
}

} // namespace

Store::Store(const Settings& settings)
    : settings(settings), lock(claim(settings.folder)),
      database(settings.folder, Database::Access::Write) {
  database.keepBriefs();
}

Store::Run Store::beginRun(std::optional<uint64_t> seed, const KnownBugs& known) {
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
    database.exec("UPDATE shards SET is_current = 0; DELETE FROM shard_buckets;"
                  "INSERT INTO shards VALUES (hex(randomblob(16)), 1, 0, 0, '')");
  }
  knownBugs = known;
  shard = database.execAndGet("SELECT id FROM shards WHERE is_current").getString();
  database.change("UPDATE shards SET known = ? WHERE id = ?", printKnownBugs(known), shard);
  transaction.commit();
  return run;
}

void Store::enrol(const Run& run, const Roster& roster) {
  SQLite::Transaction transaction(database, SQLite::TransactionBehavior::IMMEDIATE);
  for (const Contender& contender : roster) {
    const lowering::Compiler& compiler = contender.compiler;
    database.change("INSERT OR IGNORE INTO tallies (shard, build) VALUES (?, ?)", shard,
                    contender.build);
    if (database.number("SELECT id FROM builds WHERE name = ? ORDER BY position DESC",
                        contender.name) != contender.build)
      database.change("INSERT INTO builds VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, "
                      "strftime('%Y-%m-%dT%H:%M:%fZ'), ?)",
                      contender.build, contender.name, compiler.command(), compiler.version(),
                      toolchainOf({}, compiler).majorVersion, contender.fingerprint,
                      signaturePrefixOf(compiler), run.id);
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

std::optional<generators::CaseOptions> Store::optionsFor(const Run& run, uint64_t seed) {
  uint64_t needed = horizonOf(seed - run.firstSeed);
  if (run.nextSeed - run.firstSeed < needed)
    return std::nullopt;
  if (std::exchange(horizon, needed) != needed)
    steering = needed == 0 ? generators::Steering() : steeringFrom(database, run.firstSeed, needed);
  generators::CaseOptions options = settings.cases;
  options.seed = seed;
  return steering.steer(options);
}

bool Store::hasChecked(const Source& source, const Contender& contender) {
  return database.number("SELECT generated FROM tallies WHERE shard = ? AND build = ?", shard,
                         contender.build) != 0 &&
         database.number(
             "SELECT unsettled = coalesce(d.results, 0) FROM checks LEFT JOIN disputes d "
             "USING (case_id, build, depth) WHERE case_id = ? AND build = ? AND depth = ?",
             keyOf(source.text), contender.build, depth()) != 0;
}

void Store::record(const Run& run, uint64_t seed, std::span<const Survey> surveys) {
  SQLite::Transaction transaction(database, SQLite::TransactionBehavior::IMMEDIATE);
  for (const Survey& survey : surveys)
    record(run, seed, survey);
  noteProgress(run, false);
  transaction.commit();
}

void Store::record(const Run& run, uint64_t seed, const Survey& survey) {
  const Source& source = survey.assignment.source;
  Key id = keyOf(source.text);
  database.change("INSERT OR IGNORE INTO cases VALUES (NULL, ?, ?, ?, ?)", id, stored(seed),
                  survey.assignment.functions, run.id);
  recordHistory(database, id, survey);
  for (const Survey::Check& check : survey.checks)
    record(id, survey.assignment, check);

  // The functions of one case share its classes, so one specimen from each case is enough.
  std::map<Key, const Survey::Sighting*> shortest;
  std::vector<Survey::Sighting> sightings = survey.sightings;
  for (Survey::Sighting& sighting : sightings)
    sighting.bucket = bucketFor(database, sighting.bucket, source);
  for (const Survey::Sighting& sighting : sightings) {
    for (const Contender* contender : sighting.compilers)
      database.change("INSERT OR IGNORE INTO sightings VALUES (?, ?, ?, ?)", sighting.bucket, id,
                      sighting.fault.result.entry, contender->build);
    if (auto& best = shortest[sighting.bucket];
        !best || lengthOf(sighting.fault) < lengthOf(best->fault))
      best = &sighting;
  }
  for (auto [bucket, sighting] : shortest)
    if (isSampled(database.number("SELECT count(DISTINCT case_id) FROM sightings WHERE bucket = ?",
                                  bucket),
                  settings.reductions))
      keep(source, id, *sighting);
}

void Store::record(Key caseId, const Assignment& assignment, const Survey::Check& check) {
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
                    std::string(reports::changeNames[core::indexOf(change)]), stored(results));
  recordStretches(database, check.build, assignment.family, check.stretches);
  database.change(
      "UPDATE tallies SET results = results + ?, generated = generated + ?, unsettled = "
      "unsettled + ?, disputed = disputed + ? WHERE shard = ? AND build = ?",
      check.results, assignment.isOfCorpus ? 0 : check.results, check.unsettled, check.disputed,
      shard, check.build);
  if (check.doubt)
    database.change("UPDATE tallies SET file = ?, source = ?, result = ? WHERE shard = ? AND build "
                    "= ? AND file IS NULL",
                    assignment.source.path, assignment.source.text, reports::toJson(*check.doubt),
                    shard, check.build);
}

void Store::keep(const Source& source, Key caseId, const Survey::Sighting& sighting) {
  const auto& [bucket, compilers, fault] = sighting;
  database.change("INSERT OR IGNORE INTO specimens VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?9, "
                  "?10, ?11, ?12, NULL, NULL)",
                  keyOf(fmt::format("{} {} {}", bucket, caseId, fault.result.entry)), bucket,
                  caseId, fault.result.entry, compilers[0]->build, compilers[0]->name,
                  fault.method == Method::Prove ? 1 : 0, source.path, source.text,
                  reports::toJson(fault.result), fault.signature,
                  fault.result.isFlaky ? "flaky" : "waiting");
}

bool Store::mayBeKnown(const std::string& signature, bool isRefined, const Contender& contender) {
  auto [answer, isNew] = knownSignatures.try_emplace({signature, isRefined, contender.build});
  if (isNew)
    answer->second = llvm::any_of(knownBugs, [&](const KnownBug& bug) {
      return bug.describes(signature, isRefined) &&
             bug.excuses(contender.name, toolchainOf({}, contender.compiler).majorVersion);
    });
  return answer->second;
}

std::vector<Store::Chore> Store::chores(const Roster& roster,
                                        const llvm::DenseMap<Key, unsigned>& turns) {
  std::map<std::string, int> studied;
  for (SQLite::Statement rows =
           database.query("SELECT signature FROM briefs WHERE state <> 'waiting'");
       rows.executeStep();)
    ++studied[kinOf(rows.getColumn(0).getText())];
  std::vector<Chore> due;
  auto collect = [&](Chore::Kind kind, const Contender& contender, SQLite::Statement rows) {
    while (rows.executeStep())
      due.push_back({kind, rows.getColumn(0).getInt64(), &contender,
                     rows.getColumn(1).getInt() == 1,
                     mayBeKnown(rows.getColumn(2), kind == Chore::Kind::Explain, contender),
                     kind == Chore::Kind::Study ? studied[kinOf(rows.getColumn(2).getText())] : 0,
                     rows.getColumn(3).getDouble()});
  };
  for (const Contender& contender : roster)
    collect(Chore::Kind::Replay, contender,
            database.query(
                "SELECT id, 1, signature, 0 FROM ranked WHERE rank_for_compiler = 1 AND state <> "
                "'waiting' AND instr(signature, ?) = 1 AND id NOT IN (SELECT specimen "
                "FROM replays WHERE build = ?)",
                signaturePrefixOf(contender.compiler), contender.build));
  // A coroutine takes twice as long to reduce, so other specimens go first.
  const std::string studies = fmt::format(R"sql(
    SELECT id, unexplained AND turn = 1, signature,
           (SELECT count(*) FROM sightings WHERE bucket = kind) / iif(is_coroutine, 2.0, 1)
    FROM (SELECT s.id, bucket AS kind, signature, compiler, is_coroutine, {} AS unexplained,
                 row_number() OVER (PARTITION BY bucket ORDER BY is_coroutine, position) AS turn
          FROM briefs s JOIN cases c ON c.id = case_id WHERE state = 'waiting')
    WHERE compiler = ?)sql",
                                          isUnexplainedSpecimen);
  for (const Contender& contender : roster)
    collect(Chore::Kind::Study, contender, database.query(studies.c_str(), contender.name));
  for (const Contender& contender : roster)
    collect(Chore::Kind::Explain, contender,
            database.query(
                "SELECT id, 1, signature, 0 FROM ranked WHERE rank = 1 AND state = 'reduced' AND "
                "NOT is_explained AND id IN (SELECT specimen FROM replays WHERE build = ? AND "
                "outcome = 'fails') AND compiler = ?",
                contender.build, contender.name));
  // Each kind of fault is reduced once before any is reduced twice. Unknown kinds come first, and
  // then frequent ones. Each of its kin that has been reduced makes a kind count an eighth as much.
  // A few reductions take minutes. They get longer and longer turns, after the others.
  std::ranges::sort(due, {}, [&](const Chore& chore) {
    return std::tuple(!chore.isFirstOfItsKind, turns.lookup(chore.specimen), stageOf(chore),
                      -std::ldexp(chore.worth, -3 * chore.studiedKin), chore.specimen,
                      chore.contender);
  });
  return due;
}

Specimen Store::specimen(Key id) {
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
          {text(5), reports::parseResult(text(6)),
           row.getColumn(7).getInt() != 0 ? Method::Prove : Method::Run},
          static_cast<Specimen::State>(llvm::find(stateNames, text(8)) - stateNames.begin())};
}

void Store::recordReplay(Key specimen, const Contender& contender, Replay outcome) {
  database.change("INSERT OR REPLACE INTO replays VALUES (?, ?, ?)", specimen, contender.build,
                  outcomeNames[static_cast<size_t>(outcome)]);
}

void Store::recordStudy(const Specimen& specimen,
                        std::span<const std::pair<const Contender*, Replay>> replays) {
  SQLite::Transaction transaction(database, SQLite::TransactionBehavior::IMMEDIATE);
  database.change(
      "UPDATE specimens SET source = ?, result = ?, signature = ?, state = ? WHERE id = ?",
      specimen.source.text, reports::toJson(specimen.fault.result), specimen.fault.signature,
      stateNames[static_cast<size_t>(specimen.state)], specimen.id);
  for (auto [contender, outcome] : replays)
    recordReplay(specimen.id, *contender, outcome);
  transaction.commit();
}

void Store::recordExplanation(Key specimen, const reports::Blame& blame,
                              const reports::Reproducer& reproducer) {
  database.change("UPDATE specimens SET blame = ?, reproducer = ? WHERE id = ?",
                  reports::toJson(blame), reports::toJson(reproducer), specimen);
}

uint64_t Store::signatureCount() {
  return database.number("SELECT count(DISTINCT signature) FROM briefs WHERE state <> 'waiting'");
}

} // namespace unwindle::harness
