#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/async/event_loop.h"
#include "base/json/json.h"
#include "net/http/http.h"

namespace heliostat {

// Ray accepts packages of up to 100 MiB.
inline constexpr size_t kLargestRayRequest = size_t{101} << 20U;

struct RayJobInfo {
  bool has_ended() const {
    return status == "SUCCEEDED" || status == "FAILED" || status == "STOPPED";
  }

  std::string status;
  std::string message;
  std::string ray_job_id;     // The id in Ray's state API. Empty until the driver has connected.
  std::string node_id;        // The driver's node. Empty until the driver has started.
  std::string agent_address;  // The address of the dashboard agent on that node.
  std::optional<Time> start_time;
  std::optional<Time> end_time;
  std::optional<int64_t> exit_code;
};

// Ray's message about a failed job, without the driver's last lines at its end.
std::string_view WithoutLogTail(std::string_view message);
// Returns the first line of a failure's message. If that is only Ray's own account, the driver's
// last line is added, since it is most often the exception.
std::string SummarizeFailure(std::string_view message);

// Returns the name of the file that has a driver's output.
std::string DriverLogName(const std::string& job_id);

// A client of Ray's Jobs API, its Serve API and its log routes. Fails with kDenied for a refused
// token, kInvalid for a request that Ray will never accept, kNotFound if the server is not Ray, or
// else kUnavailable.
class JobsClient {
 public:
  // `dashboard` must outlive the client. `headers` go with every request.
  JobsClient(EventLoop& loop, Http& dashboard, Headers headers = {})
      : loop_(loop), dashboard_(dashboard), headers_(std::move(headers)) {}

  void UseToken(const std::string& token);

  // Returns a name that changes whenever Ray restarts without its state.
  Async<std::string> SessionName();
  // Fails with kAlreadyExists, and starts nothing, if Ray already has a job with that id.
  Async<> Submit(const Json& request);
  // Returns nullopt only if Ray itself, and not a proxy, says that the job does not exist.
  Async<std::optional<RayJobInfo>> Find(const std::string& job_id);
  // These return Ray's raw JSON for one job (null if it does not exist), or for all jobs.
  Async<Json> Describe(std::string job_id);
  Async<Json> DescribeAll();

  // Returns {running: count, lastEnd: time} for all drivers, those of Ray Client included.
  Async<Json> SummarizeDrivers();
  // Deletes Ray's record of a job that has ended.
  Async<> Delete(std::string job_id);
  // Asks Ray to stop the job, and returns whether it was running. Does not wait for it to exit.
  Async<bool> Stop(const std::string& job_id);

  // Returns the field `data` of the answer, in which most of the dashboard's routes wrap theirs.
  Async<Json> GetData(std::string target);
  // Returns the state API's records of the nodes that are alive.
  Async<Json> LiveNodes();

  // Returns the details of Serve, with the applications that came from a config.
  Async<Json> DescribeServe();
  // Replaces Serve's config. Success means that Ray has accepted the config, and not that it runs.
  Async<> ConfigureServe(const Json& config);

  // Also makes Ray keep the package for ten minutes, even if it has not been uploaded yet.
  Async<bool> HasPackage(std::string name);
  Async<> PutPackage(std::string name, std::string bytes);

  // Passes a log file of a node to `sink`, up to its present end. -1 stands for all lines.
  Async<> ReadLog(const std::string& file, const std::string& node_id, BodySink sink,
                  int last_lines = -1);
  // Like ReadLog, but from `offset`. Only the dashboard agent on that node supports this.
  Async<> ReadLogFrom(Http& agent, std::string file, int64_t offset, BodySink sink);

 private:
  Async<HttpResponse> Ask(std::string method, std::string target, std::string body, Duration limit);
  Async<Json> DescribeVersion();

  EventLoop& loop_;
  Http& dashboard_;
  Headers headers_;
  std::optional<bool> frames_logs_;  // Unset until Ray has told its version.
};

}  // namespace heliostat
