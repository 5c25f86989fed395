#include "base/database.h"

#include <cerrno>

#include <sqlite3.h>

namespace heliostat {
namespace {

constexpr std::string_view kStartAfresh = "; move the file away to start afresh";

std::string_view AdviceFor(sqlite3* connection) {
  constexpr std::string_view kFreeSpace = "; free some space on that disk";
  switch (sqlite3_errcode(connection)) {
    case SQLITE_FULL: return kFreeSpace;
    // SQLite reports a full disk with these codes when it creates a file or grows the WAL index.
    case SQLITE_CANTOPEN:
    case SQLITE_IOERR: {
      const int cause = sqlite3_system_errno(connection);
      return cause == ENOSPC || cause == EDQUOT ? kFreeSpace : "";
    }
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB: return kStartAfresh;
    default: return "";
  }
}

}  // namespace

void Database::Closer::operator()(sqlite3* connection) const { sqlite3_close(connection); }

Result<Database> Database::Open(const Path& path, std::span<const std::string_view> migrations) {
  // SQLite treats a file that is shorter than its header as a new database, and deletes its WAL. So
  // a new database is built under a temporary name, and a short file is always refused as damaged.
  constexpr int64_t kHeaderBytes = 100;
  if (!Exists(path)) {
    const Path draft = Path(path) += ".new";
    for (const Path& stale : {draft, Path(draft) += "-wal", Path(path) += "-wal"})
      TRY(RemoveTree(stale));
    TRY(OpenOrCreate(draft, migrations));
    if (rename(draft.c_str(), path.c_str()) != 0) return FailFromErrno("create", path.native());
  } else if (FileSize(path) < kHeaderBytes) {
    return Fail(Code::kUnavailable, "{} has been truncated to {}{}", path.native(),
                Count(FileSize(path), "byte"), kStartAfresh);
  }
  return OpenOrCreate(path, migrations);
}

Result<Database> Database::OpenOrCreate(const Path& path,
                                        std::span<const std::string_view> migrations) {
  Database database;
  database.path_ = path;
  sqlite3* connection = nullptr;
  const int status = sqlite3_open(path.c_str(), &connection);
  database.connection_.reset(connection);
  if (status != SQLITE_OK) return database.LastFailure();
  sqlite3_busy_timeout(connection, 200);
  // Exclusive mode needs no shared-memory file, which can fail on a full disk or a network volume.
  TRY(database.RunScript("PRAGMA locking_mode = EXCLUSIVE"));
  TRY(database.Migrate(migrations));
  return database;
}

Result<> Database::Migrate(std::span<const std::string_view> migrations) {
  TRY_ASSIGN(const auto rows, Run("PRAGMA user_version"));
  const auto version = static_cast<size_t>(ParseInt(rows[0][0]).value_or(0));
  if (version > migrations.size()) {
    return Fail(Code::kInvalid,
                "{} has format {}, and this release reads formats up to {}; upgrade heliostat",
                path_.native(), version, migrations.size());
  }
  TRY(RunScript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL"));
  // A deleted row may have held a secret.
  TRY(RunScript("PRAGMA secure_delete = ON"));
  // A negative size is in KiB. The cache is small because the kernel caches the file already.
  TRY(RunScript("PRAGMA cache_size = -128"));
  for (size_t from = version; from < migrations.size(); ++from) {
    TRY(Transaction([&] {
      return RunScript(Format("{}; PRAGMA user_version = {}", migrations[from], from + 1));
    }));
  }
  return {};
}

Result<std::vector<Strings>> Database::Run(std::string_view sql,
                                           std::initializer_list<Value> values) {
  sqlite3_stmt* statement = nullptr;
  if (sqlite3_prepare_v2(connection_.get(), sql.data(), static_cast<int>(sql.size()), &statement,
                         nullptr) != SQLITE_OK) {
    return LastFailure();
  }
  const std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)> owner(statement,
                                                                         sqlite3_finalize);
  for (int mark = 1; const Value& value : values) {
    if (const auto* text = std::get_if<std::string_view>(&value)) {
      sqlite3_bind_text64(statement, mark++, text->empty() ? "" : text->data(), text->size(),
                          SQLITE_STATIC, SQLITE_UTF8);
    } else {
      sqlite3_bind_int64(statement, mark++, std::get<int64_t>(value));
    }
  }

  std::vector<Strings> rows;
  int status = SQLITE_ROW;
  while ((status = sqlite3_step(statement)) == SQLITE_ROW) {
    Strings& row = rows.emplace_back();
    for (int column = 0; column < sqlite3_column_count(statement); ++column) {
      const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(statement, column));
      row.emplace_back(text == nullptr ? "" : text, sqlite3_column_bytes(statement, column));
    }
  }
  if (status != SQLITE_DONE) return LastFailure();
  return rows;
}

Result<> Database::Transaction(const std::function<Result<>()>& body) {
  TRY(RunScript("BEGIN IMMEDIATE"));
  Result<> result = body();
  if (result) result = RunScript("COMMIT");
  if (!result) std::ignore = RunScript("ROLLBACK");  // SQLite may have rolled back already.
  return result;
}

Result<> Database::RunScript(const std::string& sql) {
  if (sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) {
    return LastFailure();
  }
  return {};
}

Failure Database::LastFailure() const {
  return Fail(Code::kUnavailable, "{}: {}{}", path_.native(), sqlite3_errmsg(connection_.get()),
              AdviceFor(connection_.get()));
}

}  // namespace heliostat
