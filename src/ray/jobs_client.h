#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/async/event_loop.h"
#include "base/json/json.h"
#include "net/http/http.h"

namespace heliostat {

// Ray takes packages of 100 MiB.
inline constexpr size_t kLargestRayRequest = size_t{101} << 20U;

struct RayJobInfo {
  bool has_ended() const {
    return status == "SUCCEEDED" || status == "FAILED" || status == "STOPPED";
  }

  std::string status;
  std::string message;
  std::string node_id;        // Where the driver's log is. Empty until it has been started.
  std::string agent_address;  // Of that node.
  std::optional<Time> start_time;
  std::optional<Time> end_time;
  std::optional<int64_t> exit_code;
};

// Ray's message about a failed job, without the driver's last lines at its end.
std::string_view WithoutLogTail(std::string_view message);

// Ray's Jobs API and raw log routes. Failures are kDenied for a refused token, kInvalid for a
// request that Ray will never take, kNotFound if it is no Ray, and otherwise kUnavailable.
class JobsClient {
 public:
  // `dashboard` must outlive the client. `headers` go with every request.
  JobsClient(EventLoop& loop, Http& dashboard, Headers headers = {})
      : loop_(loop), dashboard_(dashboard), headers_(std::move(headers)) {}

  void UseToken(const std::string& token);

  // Changes whenever Ray starts again without its state.
  Async<std::string> SessionName();
  // Fails with kAlreadyExists if Ray has a job with that id. It is then not started again.
  Async<> Submit(const Json& request);
  // Nothing if Ray itself says that it has no such job.
  Async<std::optional<RayJobInfo>> Find(const std::string& job_id);
  // The same as Ray's own record, which is null for no such job; and a list of all of those.
  Async<Json> Describe(std::string job_id);
  Async<Json> DescribeAll();
  // Forgets a job that has ended.
  Async<> Delete(std::string job_id);
  // Whether there was a driver to tell. It takes a moment more to end.
  Async<bool> Stop(const std::string& job_id);

  // Both are lists of {resource: amount}: what work waits for, and what live nodes have in all.
  Async<Json> PendingDemands();
  Async<Json> NodeResources();

  // Asking keeps a package for ten minutes, also one that has yet to come.
  Async<bool> HasPackage(std::string name);
  Async<> PutPackage(std::string name, std::string bytes);

  // Passes the log to `sink`, from its first byte to its present end.
  Async<> ReadLog(const std::string& job_id, const std::string& node_id, BodySink sink);
  // The same from an offset, which only the dashboard agent of the driver's node can do.
  Async<> ReadLogFrom(Http& agent, std::string job_id, int64_t offset, BodySink sink);

 private:
  Async<HttpResponse> Ask(std::string method, std::string target, std::string body, Duration limit);
  Async<Json> DescribeVersion();
  Async<Json> LiveNodes();

  EventLoop& loop_;
  Http& dashboard_;
  Headers headers_;
  std::optional<bool> frames_logs_;  // Unset until Ray has told its version.
};

}  // namespace heliostat
