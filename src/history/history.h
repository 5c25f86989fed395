#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "api/retention.h"
#include "base/async/event_loop.h"
#include "history/record_file.h"

namespace heliostat {

// What each attempt did and printed, in a folder. Saving a record never fails: trouble is logged
// once, and the write is tried again later. Reading reports the trouble.
class History {
 public:
  // With `bounds_running`, a log that alone outgrows the retention's size is refused more bytes.
  History(EventLoop& loop, const Path& folder, bool bounds_running);
  History(const History&) = delete;
  History& operator=(const History&) = delete;
  ~History() { Flush(); }

  void Retain(const Retention& retention) { retention_ = retention; }

  // It is written within a moment, and before this returns if the attempt has ended.
  void Save(const AttemptRecord& record);
  std::optional<AttemptRecord> Find(const AttemptId& attempt);
  // For reading. It fails if the file cannot be used.
  Result<RecordFile*> records();

  const DriverLogs& logs() const { return logs_; }
  // Adds the part of a log that starts at `offset`. What is stored already is skipped, so the call
  // can be repeated.
  Result<> ExtendLog(const AttemptId& attempt, int64_t offset, std::string_view bytes);

  // Ends the attempts of jobs that went while nobody was recording.
  void CloseOrphans(const std::function<bool(const Key&, const std::string& uid)>& job_exists);
  // Removes some of what the retention has no room for, but nothing that ended within `grace`.
  // Gives whether there is more to remove.
  bool Prune(Duration grace);

 private:
  Result<> OpenRecords();
  void Flush();
  Result<> AppendToLog(const AttemptId& attempt, std::string_view bytes);
  Result<bool> PruneSome(Duration grace, int64_t incoming);
  void LogFailure(const Result<>& outcome);

  EventLoop& loop_;
  Path folder_;
  bool bounds_running_;
  Retention retention_;
  DriverLogs logs_;
  std::optional<RecordFile> records_;
  std::map<AttemptId, AttemptRecord> unwritten_;
  Timer flush_;
  int64_t bytes_ = 0;  // Of everything: exact after a Prune, and growing with the logs since.
  std::string last_error_;
};

}  // namespace heliostat
