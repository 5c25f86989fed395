#pragma once

#include <optional>
#include <string>
#include <vector>

#include "client/archive_link.h"
#include "history/attempt_id.h"
#include "history/attempt_record.h"
#include "history/job_search.h"
#include "history/outputs.h"
#include "history/usage_series.h"

namespace heliostat {

// Reads the history that the local service or the operator keeps. Calls fail with kNotFound where
// none is kept.
class HistoryClient {
 public:
  struct Page {
    Objects jobs;      // The newest first.
    std::string next;  // The cursor of the next page, or empty after the last page.
  };

  explicit HistoryClient(Target& target)
      : link_(target, {Words("jobs logs"), Words("jobs")},
              "reading history needs permission to list rayjobs") {}

  // Lists the newest jobs that match. The scope's kind and name are not used.
  Async<Page> Jobs(Scope scope, int64_t limit, JobSearch search = {});
  // Returns the attempts in order. `run` is a number or a uid, or is empty for the last run.
  Async<std::vector<AttemptRecord>> Attempts(Key job, std::string run);

  // Maps the uid of each job that has been recorded to the number of its run.
  Async<StringMap> RunNumbers(std::string ns, Strings uids);

  // Returns a blob of shipped code, having checked it against its name.
  Async<std::string> ReadBlob(std::string ns, std::string name);

  // Returns the bytes from `offset` on, a piece at a time, and "" at the end.
  Async<std::string> ReadLog(AttemptId attempt, int64_t offset);
  Async<std::string> ReadWorkerLogs(AttemptId attempt, int64_t offset);
  // Returns the offset at which the last `lines` of the driver's log begin.
  Async<int64_t> FindLogTail(AttemptId attempt, int64_t lines);
  Async<UsageSeries> ReadUsage(AttemptId attempt);
  // Returns nullopt if the attempt wrote no files or they have been pruned, and an empty list if no
  // node has reported.
  Async<std::optional<Outputs>> ListOutputs(AttemptId attempt);
  // Returns the bytes from `offset` on, a piece at a time, and "" at the end.
  Async<std::string> ReadOutput(AttemptId attempt, std::string node, std::string path,
                                int64_t offset);

 private:
  ArchiveLink link_;
};

}  // namespace heliostat
