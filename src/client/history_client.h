#pragma once

#include <optional>
#include <string>
#include <vector>

#include "client/archive_link.h"
#include "history/attempt_id.h"
#include "history/attempt_record.h"
#include "history/outputs.h"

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
              "history takes the right to list rayjobs") {}

  // An empty `cursor` starts at the newest job. The scope's kind and name are not used.
  Async<Page> Jobs(Scope scope, int64_t limit, std::string cursor = "");
  // Returns the attempts in order. An empty `uid` stands for the last job that had the name.
  Async<std::vector<AttemptRecord>> Attempts(Key job, std::string uid);
  // Returns the bytes from `offset` on, a piece at a time, and "" at the end.
  Async<std::string> ReadLog(AttemptId attempt, int64_t offset);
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
