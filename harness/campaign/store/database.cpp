#include "harness/campaign/store/database.h"

#include "harness/campaign/store/schema.h"
#include "oracle/input_error.h"

#include <fmt/format.h>

#include <fcntl.h>
#include <llvm/ADT/StringExtras.h>
#include <sys/file.h>
#include <unistd.h>

namespace unwindle::campaign {

namespace {

constexpr int64_t applicationId = 0x756e776c; // "unwl"

constexpr int busyMilliseconds = 60'000;

constexpr int oldestFormat = 4;

/// The plain files may be the last copies of the findings, and a new campaign would replace them.
void requireNothingToLose(const std::filesystem::path& folder) {
  std::error_code isAbsent;
  bool hasReports = std::filesystem::exists(folder / "report.json", isAbsent);
  for (const auto& finding : std::filesystem::directory_iterator(folder / "findings", isAbsent))
    hasReports |= std::filesystem::exists(finding.path() / "finding.txt", isAbsent);
  if (hasReports)
    throw InputError(fmt::format("cannot open the campaign in '{}': campaign.sqlite is missing or "
                                 "empty; put it back, or name another folder",
                                 folder.string()));
  for (const char* name : {"report.html", "junit.xml", "new-bugs.toml"})
    if (std::filesystem::exists(folder / name, isAbsent))
      throw InputError(
          fmt::format("there is no campaign in '{}', and a new one would replace its {}",
                      folder.string(), name));
}

[[noreturn]] void refuseAsAbsent(const std::filesystem::path& folder) {
  requireNothingToLose(folder);
  throw InputError(fmt::format("there is no campaign in '{}'", folder.string()));
}

std::string pathIn(const std::filesystem::path& folder, Database::Access access) {
  std::filesystem::path path = std::filesystem::absolute(folder / "campaign.sqlite");
  if (!std::filesystem::exists(path))
    access == Database::Access::Read ? refuseAsAbsent(folder) : requireNothingToLose(folder);
  // A reader of a write-ahead log makes files beside it. With no log there, nobody is writing.
  if (::access(folder.c_str(), W_OK) == 0 || std::filesystem::exists(path.string() + "-wal"))
    return path;
  std::string address = "file:";
  for (char character : path.native())
    address += "%" + llvm::toHex(llvm::StringRef(&character, 1));
  return address + "?immutable=1";
}

/// Format 4 stored the shipped list, which was one of patterns, after the user's.
std::string withoutShippedPatterns(llvm::StringRef list) {
  constexpr size_t shippedEntries = 79;
  llvm::StringRef own = list;
  for (size_t count = 0; count < shippedEntries; ++count)
    own = own.take_front(own.rfind("\n[[known]]\n"));
  llvm::StringRef first = list.substr(own.size() + 1).split("\n[[known]]\n").first;
  return first.contains("clang/*/unwinding/missing/*variable/temporary-throws*") &&
                 list.count("\n[[known]]\n") >= shippedEntries
             ? own.str()
             : "shipped_known_bugs = false\n" + list.str();
}

} // namespace

FileLock::FileLock(const std::filesystem::path& path, IfTaken ifTaken)
    : descriptor(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
  if (descriptor >= 0 &&
      flock(descriptor, ifTaken == IfTaken::Wait ? LOCK_EX : LOCK_EX | LOCK_NB) == 0)
    return;
  int problem = errno;
  close(descriptor);
  std::string folder = path.parent_path();
  throw InputError(problem == EWOULDBLOCK
                       ? fmt::format("another command is using the campaign in '{}'", folder)
                       : fmt::format("cannot write to '{}': {}", folder,
                                     std::generic_category().message(problem)));
}

FileLock::~FileLock() { close(descriptor); }

FileLock claim(const std::filesystem::path& folder) {
  std::error_code problem;
  std::filesystem::create_directories(folder, problem);
  if (problem)
    throw InputError(
        fmt::format("cannot make the folder '{}': {}", folder.string(), problem.message()));
  return {folder / ".campaign.lock", FileLock::IfTaken::Refuse};
}

Database::Database(const std::filesystem::path& folder, Access access) try : SQLite
  ::Database(pathIn(folder, access),
             SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE | SQLite::OPEN_URI, busyMilliseconds) {
    open(folder, access);
  }
catch (const SQLite::Exception& error) {
  throw InputError(
      fmt::format("cannot open the campaign in '{}': {}", folder.string(), error.what()));
}

void Database::open(const std::filesystem::path& folder, Access access) {
  exec("PRAGMA temp_store = MEMORY");
  bool writes = access == Access::Write;
  bool isNew = number("SELECT count(*) FROM sqlite_master") == 0;
  if (!isNew && number("PRAGMA application_id") != applicationId)
    throw InputError(fmt::format("there is no campaign in '{}'", folder.string()));
  int64_t version = number("PRAGMA user_version");
  if (!isNew && (version > schema::format || version < oldestFormat))
    throw InputError(fmt::format(
        "the campaign in '{}' has format {}, which {}", folder.string(), version,
        version < oldestFormat ? "was never released" : "needs a later release of unwindle"));
  if (isNew || number("SELECT count(*) FROM runs") == 0)
    writes ? requireNothingToLose(folder) : refuseAsAbsent(folder);
  // With a write-ahead log, no reader can hold up the writer.
  if (writes)
    exec("PRAGMA journal_mode = WAL");
  if (version != schema::format) {
    SQLite::Transaction transaction(*this);
    if (isNew)
      exec(schema::tables);
    exec(fmt::format(schema::shardTables, writes ? "" : "TEMP"));
    if (!isNew) {
      exec(schema::fillFromFormat4);
      for (auto row = query("SELECT id, known FROM shards"); row.executeStep();)
        change("UPDATE shards SET known = ? WHERE id = ?",
               withoutShippedPatterns(row.getColumn(1).getText()), row.getColumn(0).getString());
    }
    if (!isNew && writes)
      exec(schema::dropFromFormat4);
    if (writes)
      exec(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {};", applicationId,
                       schema::format));
    transaction.commit();
  }
  exec(schema::presentBuilds);
}

void Database::keepBriefs() { exec(fmt::format(schema::briefs, isUnexplainedStoredFailure)); }

} // namespace unwindle::campaign
