#pragma once

#include <cstdint>
#include <string>

#include "base/task_group.h"
#include "ray/jobs_client.h"

namespace heliostat {

// Passes a driver's log to a sink, each byte once, across any number of broken connections.
// Ray cannot resume a log, so each connection reads from the start and skips what has been passed.
class JobLog {
 public:
  // Another way to the same log, from an offset to its end.
  using Shortcut = std::function<Async<>(uint64_t offset, BodySink sink)>;

  // `client` must outlive it. The first `passed` bytes are skipped too.
  JobLog(EventLoop& loop, JobsClient& client, std::string job_id, BodySink sink,
         uint64_t passed = 0)
      : loop_(loop),
        client_(client),
        job_id_(std::move(job_id)),
        sink_(std::move(sink)),
        passed_(passed) {}

  // Follows the log in the background. Does nothing if it already does, or `node_id` is empty.
  void Follow(const std::string& node_id);
  // For a job that has ended: passes the rest. Gives up once Ray has sent nothing for a while.
  // A `shortcut` is tried once, and only for a long log.
  Async<> Finish(std::string node_id, Shortcut shortcut = nullptr);

 private:
  Task<> KeepFollowing(std::string node_id);
  Async<> Copy(const std::string& node_id, bool follow);
  Async<> TakeShortcut();
  Task<> CopyRest(const std::string& node_id, Result<>& outcome);
  Task<> AwaitSilence();

  EventLoop& loop_;
  JobsClient& client_;
  std::string job_id_;
  BodySink sink_;
  Shortcut shortcut_;
  uint64_t passed_;
  uint64_t received_ = 0;  // Over all connections.
  TaskGroup following_;
};

}  // namespace heliostat
