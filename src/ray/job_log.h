#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "base/async/task_group.h"
#include "ray/jobs_client.h"

namespace heliostat {

// Passes the log file of a driver or a Serve replica to a sink, each byte once, across any number
// of broken connections.
//
// JobLog polls, and never opens one of Ray's log streams. The dashboard frees a stream's slot only
// on its next write to the stream, so an ended job's stream holds one of the 100 slots forever.
//
// The dashboard always sends the log from its start, so the bytes already copied are skipped. For a
// long log or a long job, JobLog asks the agent on the driver's node for only the new bytes.
class JobLog {
 public:
  // `client` must outlive this object. The first `passed` bytes of the log are skipped. Bytes that
  // `sink` refuses are offered again later.
  JobLog(EventLoop& loop, JobsClient& client, std::string file, BodySink sink, int64_t passed = 0)
      : loop_(loop),
        client_(client),
        file_(std::move(file)),
        sink_(std::move(sink)),
        passed_(passed) {}

  // Starts following the log on the driver's node, in the background. Call this only once. `agent`
  // is the dashboard agent of that node, or null if it cannot be reached from here.
  void Follow(std::string node_id, std::unique_ptr<Http> agent);
  bool has_node() const { return !node_id_.empty(); }

  // Copies the rest of the log once the job has ended. Gives up if Ray sends nothing for a while.
  Async<> Finish();

 private:
  Task<> KeepFollowing();
  Async<> CopyNewBytes();
  // With `may_switch`, fails as soon as PrefersAgent becomes true.
  Async<> CopyFromDashboard(bool may_switch);
  bool PrefersAgent() const;
  Result<> Pass(std::string_view bytes);
  Task<> CopyRest(Result<>& outcome);
  Task<> AwaitIdleTimeout();

  EventLoop& loop_;
  JobsClient& client_;
  std::string file_;
  BodySink sink_;
  int64_t passed_;
  int64_t received_ = 0;  // The bytes of all responses, including skipped bytes.
  std::string node_id_;
  std::unique_ptr<Http> agent_;
  Time began_;
  Time next_agent_try_;
  TaskGroup following_;
};

}  // namespace heliostat
