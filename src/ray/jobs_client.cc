#include "ray/jobs_client.h"

#include <algorithm>

#include "base/async/signal.h"
#include "base/encoding.h"
#include "base/json/text.h"
#include "base/ray_version.h"
#include "net/http/url.h"

namespace heliostat {
namespace {

constexpr Duration kAnswerLimit = 10s;
// Ray itself waits 10 s for its agent, and then for the job's supervisor to be registered.
constexpr Duration kSubmitLimit = 60s;
// A firewall may drop connections to an agent, and the dashboard is then asked instead.
constexpr Duration kAgentLimit = 5s;

// Ray's errors are tracebacks, whose last line says what happened.
Failure Refusal(const HttpResponse& response) {
  constexpr size_t kLongestQuote = 300;
  if (response.status == 401) return Fail(Code::kDenied, "Ray asks for a token");
  const Json status = ParseJson(response.body).value_or(Json());
  if (response.status == 403) {
    return Fail(Code::kDenied, "{}", JsonView(status)["message"].Text("Ray refuses the token"));
  }
  const std::string cause = JsonView(status)["message"].Text(LastLines(Trim(response.body), 1));
  return Fail(response.status == 400 ? Code::kInvalid : Code::kUnavailable, "HTTP {}: {}",
              response.status, PlainText(Trim(cause).substr(0, kLongestQuote)));
}

// Returns the response's JSON, which must have `field`.
Result<Json> ReadAnswer(const HttpResponse& response, std::string_view field) {
  if (!response.ok()) return Refusal(response);
  Result<Json> body = ParseJson(response.body);
  if (!body || !JsonView(*body)[field].exists()) {
    return Fail(Code::kNotFound, "the answer is not from a Ray dashboard");
  }
  return body;
}

// Ray answers 400 to a wrong config, and 501 if Serve's packages are missing.
Result<> CheckServeAnswer(const HttpResponse& response) {
  constexpr size_t kLongestQuote = 2000;
  if (response.ok()) return {};
  if (response.status != 400 && response.status != 501) return Refusal(response);
  return Fail(Code::kInvalid, "{}", PlainText(Trim(response.body).substr(0, kLongestQuote)));
}

std::optional<Time> ReadTime(JsonView milliseconds) {
  const int64_t count = milliseconds.Int().value_or(0);
  return count > 0 ? std::optional(Time(Duration(count))) : std::nullopt;
}

std::string JobPath(const std::string& job_id) { return "/api/jobs/" + PercentEncode(job_id); }

// Up to Ray 2.44, the dashboard sends a log in frames: a status byte and then 64 KiB, or less at
// the end. A proxy may cut HTTP's chunks anywhere, so the frames are found by counting.
BodySink WithoutFrames(BodySink sink) {
  constexpr size_t kFrameBytes = size_t{64} << 10U;
  return [sink = std::move(sink), left = size_t{0}](std::string_view bytes) mutable -> Result<> {
    while (!bytes.empty()) {
      if (left == 0) {
        if (!bytes.starts_with('1')) {
          return Fail(Code::kUnavailable, "Ray cannot read the log: {}",
                      ToValidUtf8(LastLines(Trim(bytes.substr(1)), 1)));
        }
        bytes.remove_prefix(1);
        left = kFrameBytes;
      }
      const std::string_view piece = bytes.substr(0, left);
      TRY(sink(piece));
      bytes.remove_prefix(piece.size());
      left -= piece.size();
    }
    return {};
  };
}

}  // namespace

std::string_view WithoutLogTail(std::string_view message) {
  return Trim(Cut(message, ", last available logs").before);
}

std::string SummarizeFailure(std::string_view message) {
  const std::string_view own = WithoutLogTail(message);
  if (own.contains('\n') || own == Trim(message)) return std::string(Cut(own, "\n").before);
  std::string last;
  for (const std::string& line : Split(PlainText(Cut(message, "\n").after), '\n')) {
    const bool is_rays =
        line.contains("Running entrypoint for job") || line.contains("job_manager.py");
    if (!is_rays && !Trim(line).empty()) last = Trim(line);
  }
  return last.empty() ? std::string(own) : Format("{}. Its last line was: {}", own, last);
}

std::string DriverLogName(const std::string& job_id) { return Format("job-driver-{}.log", job_id); }

void JobsClient::UseToken(const std::string& token) {
  // The API server's proxy keeps Authorization for itself.
  headers_.Set("X-Ray-Authorization", Format("Bearer {}", Trim(token)));
}

Async<HttpResponse> JobsClient::Ask(std::string method, std::string target, std::string body,
                                    Duration limit) {
  HttpRequest request{std::move(method), std::move(target), headers_, std::move(body)};
  if (!request.body.empty()) request.headers.Set("Content-Type", "application/json");
  co_return co_await WithTimeout(loop_, limit, dashboard_.Send(std::move(request)));
}

Async<Json> JobsClient::DescribeVersion() {
  CO_TRY_ASSIGN(const HttpResponse response, co_await Ask("GET", "/api/version", "", kAnswerLimit));
  // A 404 with a Status is from the API server's proxy, about a pod that may not exist yet.
  const bool is_missing = response.status == 404 && !response.body.contains("\"Status\"");
  if (is_missing || response.status / 100 == 3)
    co_return Fail(Code::kNotFound, "the answer is not from a Ray dashboard");
  CO_TRY_ASSIGN(Json version, ReadAnswer(response, "ray_version"));
  const auto number = RayVersion::Parse(JsonView(version)["ray_version"].Text());
  frames_logs_ = number && *number < RayVersion{2, 45};
  co_return version;
}

Async<std::string> JobsClient::SessionName() {
  CO_TRY_ASSIGN(const Json version, co_await DescribeVersion());
  if (const JsonView name = JsonView(version)["session_name"]; name.exists()) co_return name.Text();
  // An older Ray does not tell the name. Its head node gets a new id at each start.
  CO_TRY_ASSIGN(const Json nodes, co_await LiveNodes());
  for (const JsonView node : JsonView(nodes).Items()) {
    if (node["is_head_node"].IsTrue()) co_return node["node_id"].Text();
  }
  co_return Fail(Code::kUnavailable, "Ray's head node has not registered yet");
}

Async<> JobsClient::Submit(const Json& request) {
  CO_TRY_ASSIGN(const HttpResponse response,
                co_await Ask("POST", "/api/jobs/", WriteJson(request), kSubmitLimit));
  if (!response.ok() && response.body.contains("Please use a different submission_id")) {
    co_return Fail(Code::kAlreadyExists, "Ray has a job with this id already");
  }
  CO_TRY(Within("Ray did not accept the job", ReadAnswer(response, "submission_id")));
  co_return {};
}

Async<Json> JobsClient::Describe(std::string job_id) {
  CO_TRY_ASSIGN(const HttpResponse response,
                co_await Ask("GET", JobPath(job_id), "", kAnswerLimit));
  // A proxy's 404 says nothing about the job.
  if (response.status == 404 && Trim(response.body).ends_with("does not exist")) co_return Json();
  co_return ReadAnswer(response, "status");
}

Async<Json> JobsClient::DescribeAll() {
  CO_TRY_ASSIGN(const HttpResponse response, co_await Ask("GET", "/api/jobs/", "", kAnswerLimit));
  if (!response.ok()) co_return Refusal(response);
  co_return ParseJson(response.body);
}

Async<Json> JobsClient::SummarizeDrivers() {
  CO_TRY_ASSIGN(const Json jobs, co_await DescribeAll());
  int64_t running = 0;
  Time last_end;
  for (const JsonView job : JsonView(jobs).Items()) {
    running += RayJobInfo{.status = job["status"].Text()}.has_ended() ? 0 : 1;
    last_end = std::max(last_end, ReadTime(job["end_time"]).value_or(Time()));
  }
  co_return JsonObject{{"running", running}, {"lastEnd", FormatTime(last_end)}};
}

Async<> JobsClient::Delete(std::string job_id) {
  CO_TRY_ASSIGN(const HttpResponse response,
                co_await Ask("DELETE", JobPath(job_id), "", kAnswerLimit));
  CO_TRY(ReadAnswer(response, "deleted"));
  co_return {};
}

Async<std::optional<RayJobInfo>> JobsClient::Find(const std::string& job_id) {
  CO_TRY_ASSIGN(const Json body, co_await Describe(job_id));
  if (body.is_null()) co_return std::nullopt;
  const JsonView job = body;
  co_return RayJobInfo{.status = job["status"].Text(),
                       .message = PlainText(job["message"].Text()),
                       .ray_job_id = job["job_id"].Text(),
                       .node_id = job["driver_node_id"].Text(),
                       .agent_address = job["driver_agent_http_address"].Text(),
                       .start_time = ReadTime(job["start_time"]),
                       .end_time = ReadTime(job["end_time"]),
                       .exit_code = job["driver_exit_code"].Int()};
}

Async<bool> JobsClient::Stop(const std::string& job_id) {
  CO_TRY_ASSIGN(const HttpResponse response,
                co_await Ask("POST", JobPath(job_id) + "/stop", "", kAnswerLimit));
  CO_TRY_ASSIGN(const Json body, ReadAnswer(response, "stopped"));
  co_return JsonView(body)["stopped"].IsTrue();
}

Async<Json> JobsClient::GetData(std::string target) {
  CO_TRY_ASSIGN(const HttpResponse response,
                co_await Ask("GET", std::move(target), "", kAnswerLimit));
  CO_TRY_ASSIGN(Json body, ReadAnswer(response, "data"));
  co_return std::move(At(body, {"data"}));
}

Async<Json> JobsClient::LiveNodes() {
  CO_TRY_ASSIGN(const Json data, co_await GetData("/api/v0/nodes?limit=10000"));
  JsonArray nodes;
  for (const JsonView node : JsonView(data)["result"]["result"].Items()) {
    if (node["state"].Text() == "ALIVE") nodes.push_back(node.json());
  }
  co_return nodes;
}

Async<Json> JobsClient::DescribeServe() {
  CO_TRY_ASSIGN(
      const HttpResponse response,
      co_await Ask("GET", "/api/serve/applications/?api_type=declarative", "", kAnswerLimit));
  CO_TRY(CheckServeAnswer(response));
  co_return ReadAnswer(response, "applications");
}

Async<> JobsClient::ConfigureServe(const Json& config) {
  // The first request waits for Serve to start.
  CO_TRY_ASSIGN(const HttpResponse response,
                co_await Ask("PUT", "/api/serve/applications/", WriteJson(config), kSubmitLimit));
  co_return CheckServeAnswer(response);
}

Async<bool> JobsClient::HasPackage(std::string name) {
  CO_TRY_ASSIGN(const HttpResponse response,
                co_await Ask("GET", "/api/packages/gcs/" + PercentEncode(name), "", kSubmitLimit));
  if (!response.ok() && response.status != 404) co_return Refusal(response);
  co_return response.ok();
}

Async<> JobsClient::PutPackage(std::string name, std::string bytes) {
  HttpRequest request{"PUT", "/api/packages/gcs/" + PercentEncode(name), headers_,
                      std::move(bytes)};
  CO_TRY_ASSIGN(const HttpResponse response,
                co_await WithTimeout(loop_, 30min, dashboard_.Send(std::move(request))));
  if (!response.ok()) co_return Within("Ray did not accept the code", Result<>(Refusal(response)));
  co_return {};
}

Async<> JobsClient::ReadLog(const std::string& file, const std::string& node_id, BodySink sink,
                            int last_lines) {
  if (!frames_logs_) CO_TRY(co_await DescribeVersion());
  if (frames_logs_ == true) sink = WithoutFrames(std::move(sink));
  HttpRequest request{
      .target = WithQuery("/api/v0/logs/file", {{"node_id", node_id},
                                                {"filename", file},
                                                {"lines", std::to_string(last_lines)},
                                                {"timeout", "3600"}}),
      .headers = headers_};
  CO_TRY_ASSIGN(const HttpResponse response,
                co_await dashboard_.Send(std::move(request), std::move(sink)));
  // Ray's handler crashes on an empty file, and its server then gives this. Other errors have a
  // cause.
  const bool is_empty = response.status == 500 && response.body.ends_with("got itself in trouble");
  if (!response.ok() && !(is_empty && last_lines > 0)) co_return Refusal(response);
  co_return {};
}

Async<> JobsClient::ReadLogFrom(Http& agent, std::string file, int64_t offset, BodySink sink) {
  // The first piece is held until its headers have shown that the server honours ranges.
  constexpr int64_t kFirstPieceBytes = int64_t{64} << 10U;
  const int64_t rest = offset + kFirstPieceBytes;
  HttpRequest request{.target = "/logs/" + PercentEncode(file), .headers = headers_};
  request.headers.Set("Range", Format("bytes={}-{}", offset, rest - 1));
  CO_TRY_ASSIGN(HttpResponse response,
                co_await WithTimeout(loop_, kAgentLimit, agent.Send(request)));
  const auto ends_or_starts_at = [&](int64_t at) -> Result<> {
    const std::string range = response.headers.Get("Content-Range");
    if (range == Format("bytes */{}", at) || range.starts_with(Format("bytes {}-", at))) return {};
    return Fail(Code::kUnavailable, "the agent gave HTTP {}", response.status);
  };
  CO_TRY(ends_or_starts_at(offset));
  if (!response.ok()) co_return {};
  CO_TRY(sink(response.body));
  if (std::ssize(response.body) < kFirstPieceBytes) co_return {};

  request.headers.Set("Range", Format("bytes={}-", rest));
  CO_TRY_ASSIGN(response, co_await agent.Send(std::move(request), std::move(sink)));
  co_return ends_or_starts_at(rest);
}

}  // namespace heliostat
