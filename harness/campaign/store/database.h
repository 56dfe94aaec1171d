#pragma once

#include <SQLiteCpp/SQLiteCpp.h>
#include <SQLiteCpp/VariadicBind.h>

#include <filesystem>

namespace unwindle::campaign {

/// Held until it is destroyed or the process dies.
class FileLock {
public:
  enum class IfTaken : uint8_t { Wait, Refuse };
  /// Throws `InputError`.
  FileLock(const std::filesystem::path& path, IfTaken ifTaken);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

private:
  int descriptor;
};

/// Of a row `s` of `briefs`: it waits, and none in its bucket has been reduced and kept its
/// signature. One that was reduced to another fault says nothing about the rest, unless a second
/// came to the same, or `s` is a spare. Nor does a listed bug: each failure must be shown to be
/// that.
constexpr std::string_view isUnexplainedStoredFailure = R"sql(
  s.state = 'waiting' AND NOT EXISTS (
    SELECT 1 FROM briefs o WHERE o.bucket = s.bucket AND o.state <> 'waiting' AND NOT o.is_listed
    GROUP BY o.signature HAVING s.is_spare OR instr(o.signature || '+', s.signature || '+') = 1
                                OR sum(o.state = 'reduced') > 1))sql";

/// A campaign's database. Its tables are described in schema.h.
class Database : public SQLite::Database {
public:
  /// A writer makes a new campaign, or migrates an old one. A reader changes nothing.
  enum class Access : uint8_t { Write, Read };
  /// Throws `InputError` if the folder holds no campaign that this release can read.
  Database(const std::filesystem::path& folder, Access access);

  template <class... Values> SQLite::Statement query(const char* sql, const Values&... values) {
    SQLite::Statement statement(*this, sql);
    if constexpr (sizeof...(values) != 0)
      SQLite::bind(statement, values...);
    return statement;
  }

  template <class... Values> void change(const char* sql, const Values&... values) {
    query(sql, values...).exec();
  }

  /// The first column of the first row, or 0.
  template <class... Values> int64_t number(const char* sql, const Values&... values) {
    SQLite::Statement statement = query(sql, values...);
    return statement.executeStep() ? statement.getColumn(0).getInt64() : 0;
  }

  /// Makes the table `briefs` in memory: the stored failures without their texts, which a query
  /// would otherwise have to read its way past. It follows the changes made through this
  /// connection.
  void keepBriefs();

private:
  void open(const std::filesystem::path& folder, Access access);
};

/// Makes the folder, and keeps every other command from writing to its campaign.
FileLock claim(const std::filesystem::path& folder);

} // namespace unwindle::campaign
