#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "base/async/signal.h"
#include "history/archive_thread.h"
#include "ray/job_log.h"

namespace heliostat {

// Copies one driver's log from Ray into history. Bytes are buffered for the archive's thread. While
// the buffer is full, the rest of the log stays in Ray and is read later.
class LogCopier {
 public:
  // `client` must outlive this object. `on_write` receives the result of each write to history.
  LogCopier(EventLoop& loop, ArchiveThread& archive, AttemptId attempt, JobsClient& client,
            std::string job_id, std::function<void(const Result<>&)> on_write);
  LogCopier(const LogCopier&) = delete;
  LogCopier& operator=(const LogCopier&) = delete;
  ~LogCopier();

  // These work as in JobLog. Finish also waits until the bytes are stored, unless the disk hangs.
  void Follow(std::string node_id, std::unique_ptr<Http> agent);
  bool has_node() const { return !node_id_.empty(); }
  Async<> Finish();

 private:
  Task<> Run(JobsClient& client, std::string job_id);
  Result<> Take(std::string_view bytes);

  EventLoop& loop_;
  ArchiveThread& archive_;
  AttemptId attempt_;
  std::function<void(const Result<>&)> on_write_;
  std::string node_id_;
  std::unique_ptr<Http> agent_;  // Held here until `log_` exists.
  int64_t stored_ = 0;
  std::string waiting_;  // The bytes after offset `stored_`, not yet written.
  Result<> last_write_;
  Signal changed_;
  std::optional<JobLog> log_;  // Made once `stored_` is known.
  TaskGroup task_;
};

}  // namespace heliostat
