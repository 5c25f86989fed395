#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "base/database.h"
#include "history/attempt_id.h"
#include "history/attempt_record.h"

namespace heliostat {

// The attempts' records in SQLite. A power cut may lose the last few writes, and damages nothing.
class RecordFile {
 public:
  // An attempt, with the bytes that its record and its log take.
  struct Entry {
    AttemptId id;
    Key job;
    int64_t bytes = 0;
    Time end;
  };

  static Result<RecordFile> Open(const Path& path);

  Result<> Transaction(const std::function<Result<>()>& body) {
    return database_.Transaction(body);
  }
  Result<> Put(const AttemptRecord& record, int64_t log_bytes);
  // Counts an attempt as ended, whether or not there is a record of it.
  Result<> Close(const AttemptId& attempt, Time end, int64_t log_bytes);
  Result<> Erase(const AttemptId& attempt);

  Result<std::optional<AttemptRecord>> Find(const AttemptId& attempt);
  // The jobs that have had one name are its runs, and are numbered from 1. AttemptsOf and VisitJobs
  // give each job its number in the annotation heliostat/run.

  // Returns the attempts in order. `run` is a number or a uid, or is empty for the last run.
  Result<std::vector<AttemptRecord>> AttemptsOf(const Key& job, const std::string& run);

  // An empty `ns` stands for all namespaces.
  Result<std::optional<int64_t>> RunNumberOf(const std::string& ns, const std::string& uid);

  // Visits each job as it was in its last attempt, from position `from` back to the oldest, until
  // `visit` returns false. A job's position changes only when the job begins another attempt. An
  // empty `ns` stands for all namespaces. To save parsing it, a job whose record lacks `text` in
  // any case is visited as no object.
  Result<> VisitJobs(const std::string& ns, int64_t from, std::string_view text,
                     const std::function<bool(int64_t position, Object)>& visit);
  Result<bool> IsEmpty();
  Result<int64_t> BytesOfEnded();
  Result<std::vector<Entry>> Unended();
  Result<std::vector<Entry>> OldestEnded(int64_t count);

 private:
  explicit RecordFile(Database database) : database_(std::move(database)) {}

  Result<std::vector<Entry>> Entries(std::string_view condition);

  Database database_;
};

}  // namespace heliostat
