#include "history/record_file.h"

#include <array>

#include "api/labels.h"
#include "base/json/text.h"

namespace heliostat {
namespace {

// Never edit a migration. Append a new one.
constexpr auto kMigrations = std::to_array<std::string_view>({
    R"(CREATE TABLE attempts (
         id INTEGER PRIMARY KEY, namespace TEXT NOT NULL, name TEXT NOT NULL, uid TEXT NOT NULL,
         attempt INTEGER NOT NULL, is_last INTEGER NOT NULL, ended_ms INTEGER,
         bytes INTEGER NOT NULL, record TEXT NOT NULL, UNIQUE (uid, attempt));
       CREATE INDEX by_name ON attempts (namespace, name, id);
       CREATE INDEX jobs ON attempts (namespace, id) WHERE is_last;
       CREATE INDEX by_end ON attempts (ended_ms, bytes))",
    R"(CREATE TABLE runs (
         uid TEXT PRIMARY KEY, namespace TEXT NOT NULL, name TEXT NOT NULL, number INTEGER NOT NULL,
         UNIQUE (namespace, name, number)) WITHOUT ROWID;
       INSERT INTO runs
         SELECT uid, namespace, name, ROW_NUMBER() OVER (PARTITION BY namespace, name ORDER BY MIN(id))
         FROM attempts WHERE name != '' GROUP BY uid)",
});

int64_t Number(const std::string& column) { return ParseInt(column).value_or(0); }

// `run` is the job's number among the jobs that have had its name.
AttemptRecord ReadRecord(const std::string& text, const std::string& run = "") {
  Json stored = ParseJson(text).value_or(Json());
  if (!run.empty()) At(stored, {"job", "metadata", "annotations", annotation::kRun}) = run;
  return AttemptRecord::FromJson(stored);
}

// Returns a LIKE pattern that fits any JSON with `text` in one of its strings, however JSON escapes
// that text.
std::string PatternFor(std::string_view text) {
  std::string pattern = "%";
  for (const char each : text) {
    const bool is_verbatim = each >= ' ' && each != '"' && each != '\\';
    if (is_verbatim || pattern.back() != '%') pattern += is_verbatim ? each : '%';
  }
  return pattern + "%";
}

}  // namespace

Result<RecordFile> RecordFile::Open(const Path& path) {
  TRY_ASSIGN(Database database, Database::Open(path, kMigrations));
  TRY(database.Run("PRAGMA synchronous = NORMAL"));
  return RecordFile(std::move(database));
}

Result<> RecordFile::Put(const AttemptRecord& record, int64_t log_bytes) {
  const std::string text = WriteJson(record.ToJson());
  const std::string uid = record.job.uid();
  TRY(
      database_.Run("INSERT INTO attempts VALUES (NULL, ?, ?, ?, ?, 1, NULLIF(?, 0), ?, ?) ON "
                    "CONFLICT (uid, attempt) DO UPDATE SET "
                    "name = excluded.name, ended_ms = excluded.ended_ms, bytes = excluded.bytes, "
                    "record = excluded.record, is_last = 1",
                    {record.job.ns(), record.job.name(), uid, record.number,
                     record.end.value_or(Time()).time_since_epoch().count(),
                     std::ssize(text) + log_bytes, text}));
  TRY(
      database_.Run("UPDATE attempts SET is_last = 0 WHERE uid = ?1 AND is_last AND attempt < "
                    "(SELECT MAX(attempt) FROM attempts WHERE uid = ?1)",
                    {uid}));
  TRY(database_.Run(
      "INSERT OR IGNORE INTO runs SELECT ?1, ?2, ?3, COALESCE(MAX(number), 0) + 1 FROM runs "
      "WHERE namespace = ?2 AND name = ?3",
      {uid, record.job.ns(), record.job.name()}));
  return {};
}

Result<> RecordFile::Close(const AttemptId& attempt, Time end, int64_t log_bytes) {
  TRY(database_.Run(
      "INSERT INTO attempts VALUES (NULL, ?, '', ?, ?, 0, ?, ?, '') ON CONFLICT (uid, attempt) DO "
      "UPDATE SET "
      "ended_ms = excluded.ended_ms, bytes = excluded.bytes + LENGTH(record)",
      {attempt.ns, attempt.job_uid, attempt.number, end.time_since_epoch().count(), log_bytes}));
  return {};
}

Result<> RecordFile::Erase(const AttemptId& attempt) {
  TRY(database_.Run("DELETE FROM attempts WHERE uid = ? AND attempt = ?",
                    {attempt.job_uid, attempt.number}));
  TRY(database_.Run(
      "DELETE FROM runs WHERE uid = ?1 AND NOT EXISTS (SELECT 1 FROM attempts WHERE uid = ?1)",
      {attempt.job_uid}));
  return {};
}

Result<std::optional<AttemptRecord>> RecordFile::Find(const AttemptId& attempt) {
  TRY_ASSIGN(
      const auto rows,
      database_.Run("SELECT record FROM attempts WHERE uid = ? AND attempt = ? AND name != ''",
                    {attempt.job_uid, attempt.number}));
  if (rows.empty()) return std::nullopt;
  return ReadRecord(rows[0][0]);
}

Result<std::vector<AttemptRecord>> RecordFile::AttemptsOf(const Key& job, const std::string& run) {
  const std::optional<int64_t> number = ParseInt(run);
  const char* condition = run.empty() ? "?3 = ''" : (number ? "number = ?3" : "uid = ?3");
  // The plus sign keeps SQLite from using the index by name, which has every job with that name.
  const std::string find = Format(
      "SELECT uid, number FROM runs WHERE {}namespace = ?1 AND name = ?2 AND {} ORDER BY number "
      "DESC LIMIT 1",
      run.empty() || number ? "" : "+", condition);
  TRY_ASSIGN(const auto found, database_.Run(find, {job.ns, job.name, run}));
  std::vector<AttemptRecord> records;
  if (found.empty()) return records;
  TRY_ASSIGN(
      const auto rows,
      database_.Run("SELECT record FROM attempts WHERE uid = ? AND name != '' ORDER BY attempt",
                    {found[0][0]}));
  for (const Strings& row : rows) records.push_back(ReadRecord(row[0], found[0][1]));
  return records;
}

Result<std::optional<int64_t>> RecordFile::RunNumberOf(const std::string& ns,
                                                       const std::string& uid) {
  TRY_ASSIGN(
      const auto rows,
      database_.Run("SELECT number FROM runs WHERE uid = ?1 AND ?2 IN ('', namespace)", {uid, ns}));
  return rows.empty() ? std::nullopt : ParseInt(rows[0][0]);
}

Result<> RecordFile::VisitJobs(const std::string& ns, int64_t from, std::string_view text,
                               const std::function<bool(int64_t, Object)>& visit) {
  const std::string page = Format(
      "SELECT id, IIF(record LIKE ?, record, ''), "
      "(SELECT number FROM runs WHERE runs.uid = attempts.uid) FROM attempts "
      "WHERE is_last AND id <= ? AND {} = ? ORDER BY id DESC LIMIT 128",
      ns.empty() ? "''" : "namespace");
  const std::string pattern = PatternFor(text);
  while (true) {
    TRY_ASSIGN(const auto rows, database_.Run(page, {pattern, from, ns}));
    if (rows.empty()) return {};
    for (const Strings& row : rows) {
      const Object job = row[1].empty() ? Object() : ReadRecord(row[1], row[2]).job;
      if (!visit(Number(row[0]), job)) return {};
      from = Number(row[0]) - 1;
    }
  }
}

Result<bool> RecordFile::IsEmpty() {
  TRY_ASSIGN(const auto rows, database_.Run("SELECT 1 FROM attempts LIMIT 1"));
  return rows.empty();
}

Result<int64_t> RecordFile::BytesOfEnded() {
  TRY_ASSIGN(const auto rows,
             database_.Run("SELECT SUM(bytes) FROM attempts WHERE ended_ms IS NOT NULL"));
  return Number(rows[0][0]);
}

Result<std::vector<RecordFile::Entry>> RecordFile::Unended() { return Entries("ended_ms IS NULL"); }

Result<std::vector<RecordFile::Entry>> RecordFile::OldestEnded(int64_t count) {
  return Entries(Format("ended_ms IS NOT NULL ORDER BY ended_ms LIMIT {}", count));
}

Result<std::vector<RecordFile::Entry>> RecordFile::Entries(std::string_view condition) {
  TRY_ASSIGN(const auto rows,
             database_.Run(Format(
                 "SELECT namespace, uid, attempt, name, bytes, ended_ms FROM attempts WHERE {}",
                 condition)));
  std::vector<Entry> entries;
  for (const Strings& row : rows) {
    entries.push_back({{row[0], row[1], Number(row[2])},
                       {row[0], row[3]},
                       Number(row[4]),
                       Time(Duration(Number(row[5])))});
  }
  return entries;
}

}  // namespace heliostat
