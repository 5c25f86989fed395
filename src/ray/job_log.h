#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "base/async/task_group.h"
#include "ray/jobs_client.h"

namespace heliostat {

// Passes a driver's log to a sink, each byte once, across any number of broken connections.
//
// It polls, and never opens one of Ray's log streams. The dashboard frees a stream's slot only when
// it next writes to the stream, so the stream of an ended job holds one of its 100 slots for good.
//
// The dashboard sends the log from its start each time, and the bytes that have been passed are
// skipped. For a long log or a long job, the agent of the driver's node is asked for the new bytes.
class JobLog {
 public:
  // `client` must outlive it. The first `passed` bytes are skipped too. Bytes that `sink` refuses
  // are offered again later.
  JobLog(EventLoop& loop, JobsClient& client, std::string job_id, BodySink sink, int64_t passed = 0)
      : loop_(loop),
        client_(client),
        job_id_(std::move(job_id)),
        sink_(std::move(sink)),
        passed_(passed) {}

  // Names the driver's node, and follows the log in the background from then on. Call it once.
  // `agent` is the dashboard agent of that node, or null if it cannot be reached from here.
  void Follow(std::string node_id, std::unique_ptr<Http> agent);
  bool has_node() const { return !node_id_.empty(); }

  // For a job that has ended: passes the rest. Gives up once Ray has sent nothing for a while.
  Async<> Finish();

 private:
  Task<> KeepFollowing();
  Async<> CopyNewBytes();
  // With `may_switch`, it fails as soon as the agent should be asked instead.
  Async<> CopyFromDashboard(bool may_switch);
  bool PrefersAgent() const;
  Result<> Pass(std::string_view bytes);
  Task<> CopyRest(Result<>& outcome);
  Task<> AwaitIdleTimeout();

  EventLoop& loop_;
  JobsClient& client_;
  std::string job_id_;
  BodySink sink_;
  int64_t passed_;
  int64_t received_ = 0;  // Over all requests, with the bytes that were skipped.
  std::string node_id_;
  std::unique_ptr<Http> agent_;
  Time began_;
  Time next_agent_try_;
  TaskGroup following_;
};

}  // namespace heliostat
