#include "submit/submitter.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>

#include "base/encoding.h"
#include "base/exit_codes.h"
#include "base/os/process.h"
#include "code/delivery.h"
#include "code/shipper.h"
#include "net/dial.h"
#include "net/http/client.h"
#include "net/socket.h"
#include "ray/job_log.h"
#include "submit/submit_options.h"

namespace heliostat {
namespace {

// How long Ray may be unreachable before a warning is printed.
constexpr Duration kOutageWarningDelay = 3s;
// How long a job may be pending before a warning is printed.
constexpr Duration kPendingWarningDelay = 15s;
constexpr int kMaxUploadTries = 5;

void Say(std::string_view program, std::string_view text) {
  std::ignore = WriteAll(STDERR_FILENO, Format("{}: {}\n", program, EscapeControls(text)));
}

bool IsInSubmitterPod() { return !GetEnv("RAY_DASHBOARD_ADDRESS").empty(); }

// Returns a client for a dashboard agent, or null. Agents use plain HTTP, so the token is sent to
// one only from inside the cluster's network, or if the agent is on the dashboard's host.
std::unique_ptr<Http> ReachAgent(IoLoop& loop, const Url& dashboard, const std::string& address) {
  const Result<Url> agent = Url::Parse(address);
  if (!agent || dashboard.secure || !dashboard.path.empty()) return nullptr;
  const bool both_are_here =
      (dashboard.host == "localhost" || IsOwnAddress(dashboard.host)) && IsOwnAddress(agent->host);
  if (agent->host != dashboard.host && !both_are_here && !IsInSubmitterPod()) return nullptr;
  return std::make_unique<HttpClient>(
      loop, [&loop, url = *agent] { return ConnectTcp(loop, url.host, url.port); },
      agent->Authority());
}

class Submission {
 public:
  Submission(IoLoop& loop, Http& dashboard, const SubmitOptions& options, std::string_view program)
      : loop_(loop),
        options_(options),
        program_(program),
        ray_(loop, dashboard, options.headers),
        log_(loop, ray_, DriverLogName(options.job_id),
             [this](std::string_view bytes) { return Print(bytes); }) {}

  Async<int> Run() {
    CO_TRY_ASSIGN(const std::string session, co_await AwaitDashboard());
    const bool log_only = options_.request.is_null();
    if (!log_only) {
      CO_TRY(co_await ShipCode());
      CO_TRY(co_await SubmitOnce(session));
    }
    if (!options_.wait) {
      CO_TRY(WriteAll(STDOUT_FILENO, options_.job_id + "\n"));
      co_return 0;
    }
    CO_TRY_ASSIGN(const RayJobInfo job, co_await AwaitEnd(/*is_known=*/!log_only));
    if (const Result<> copied = co_await log_.Finish(); !copied)
      Say(program_, "the log is incomplete: " + copied.error().message);
    if (job.status == "SUCCEEDED") {
      Say(program_, Format("job {} succeeded", options_.job_id));
      co_return has_lost_output_ && !log_only ? kExitNoVerdict : 0;
    }
    const bool was_stopped = job.status == "STOPPED";
    // Ray's message may quote the runtime env, whose secrets must stay out of a pod's log.
    const std::string cause = log_only ? "" : Format(": {}", WithoutLogTail(job.message));
    Say(program_,
        Format("job {} {}", options_.job_id, was_stopped ? "was stopped" : "failed" + cause));
    if (log_only) co_return 0;
    co_return was_stopped ? kExitStopped : ExitCodeOfDriver(job.exit_code);
  }

 private:
  // Never fails, so that the job's result is still reported when standard output is broken.
  Result<> Print(std::string_view bytes) {
    if (!can_print_) return {};
    const Result<> written = WriteAll(STDOUT_FILENO, bytes);
    can_print_ = written.has_value();
    has_lost_output_ = !written && errno != EPIPE;
    if (!written) Say(program_, "the rest of the log is dropped: " + written.error().message);
    return {};
  }

  Async<std::string> AwaitDashboard() {
    const Time began = loop_.Now();
    while (true) {
      Result<std::string> session = co_await ray_.SessionName();
      if (!FailedWith(session, Code::kUnavailable) ||
          loop_.Now() - began >= options_.connect_timeout) {
        co_return Within(Format("cannot use the dashboard at {}", options_.address.Authority()),
                         std::move(session));
      }
      if (loop_.Now() - began > kOutageWarningDelay && !std::exchange(warned_of_outage_, true)) {
        Say(program_, "waiting for the dashboard: " + session.error().message);
      }
      co_await loop_.Sleep(200ms);
    }
  }

  // Ray keeps the packs that it has received, so each retry resumes the upload.
  Async<> ShipCode() {
    const JsonView env = JsonView(options_.request)["runtime_env"];
    if (LocalPathsIn(env).empty()) co_return {};
    RayBlobStore blobs(ray_);
    const auto ship = [&]() -> Async<> {
      CO_TRY_ASSIGN(const Shipment shipment,
                    co_await Ship(env, blobs, /*collects_outputs=*/false,
                                  [this](const std::string& line) { Say(program_, line); }));
      co_return co_await Deliver(shipment, ray_, {}, Hex(RandomBytes(16)), request_);
    };
    for (int tries = 1;; ++tries) {
      Result<> shipped = co_await ship();
      if (!FailedWith(shipped, Code::kUnavailable) || tries == kMaxUploadTries) co_return shipped;
      Say(program_, "resuming the upload: " + shipped.error().message);
      CO_TRY(co_await AwaitDashboard());
    }
  }

  // Retries a request whose response was lost, but only within one Ray session. That is safe
  // because Ray refuses a second job with the same id.
  Async<> SubmitOnce(const std::string& session) {
    const Time began = loop_.Now();
    for (bool is_first = true;; is_first = false) {
      const Result<> sent = co_await ray_.Submit(request_);
      if (sent || FailedWith(sent, Code::kAlreadyExists)) {
        Announce(sent || !is_first);
        co_return {};
      }
      if (!FailedWith(sent, Code::kUnavailable)) co_return sent;
      co_await loop_.Sleep(200ms);
      CO_TRY_ASSIGN(const std::string now_serving, co_await AwaitDashboard());
      if (now_serving != session)
        co_return Fail(Code::kNotFound, "Ray restarted while job {} was being submitted",
                       options_.job_id);
      if ((co_await ray_.Find(options_.job_id)).value_or(std::nullopt)) {
        Announce(/*is_new=*/true);
        co_return {};
      }
      if (loop_.Now() - began > options_.connect_timeout) co_return sent;
    }
  }

  // Other projects' tests look for KubeRay's wording on standard output.
  void Announce(bool is_new) const {
    const std::string text =
        is_new ? Format("Job '{}' submitted successfully", options_.job_id)
               : Format("Job '{}' has already been submitted, tailing logs.", options_.job_id);
    if (options_.as_kuberay) {
      std::ignore = WriteAll(STDOUT_FILENO, Format("{} -- {}\n", is_new ? "SUCC" : "INFO", text));
    } else {
      Say(program_, text);
    }
  }

  Async<RayJobInfo> AwaitEnd(bool is_known) {
    const Time began = loop_.Now();
    for (Time last_answer = began;;) {
      Result<std::optional<RayJobInfo>> found = co_await ray_.Find(options_.job_id);
      if (FailedWith(found, Code::kDenied)) CO_TRY(found);
      if (!found) {
        if (loop_.Now() - last_answer > kOutageWarningDelay &&
            !std::exchange(warned_of_outage_, true)) {
          Say(program_, "lost contact with Ray; retrying: " + found.error().message);
        }
      } else if (std::optional<RayJobInfo>& job = *found) {
        if (!log_.has_node() && !job->node_id.empty())
          log_.Follow(job->node_id, ReachAgent(loop_, options_.address, job->agent_address));
        if (job->has_ended()) co_return *std::move(job);
        if (job->status == "PENDING" && !options_.request.is_null() &&
            loop_.Now() - began > kPendingWarningDelay &&
            !std::exchange(warned_of_pending_, true)) {
          Say(program_, Format("job {} is pending: {}", options_.job_id, job->message));
        }
        is_known = true;
        warned_of_outage_ = false;
        last_answer = loop_.Now();
      } else if (is_known) {
        co_return Fail(Code::kNotFound, "job {} is lost: Ray no longer has a record of it",
                       options_.job_id);
      }
      co_await loop_.Sleep(
          std::clamp<Duration>((loop_.Now() - began) / 50, is_known ? 40ms : 200ms, 1s));
    }
  }

  IoLoop& loop_;
  const SubmitOptions& options_;
  std::string_view program_;
  Json request_ = options_.request;
  JobsClient ray_;
  JobLog log_;
  bool warned_of_outage_ = false;
  bool warned_of_pending_ = false;
  bool can_print_ = true;
  bool has_lost_output_ = false;  // EPIPE does not count: the reader chose to stop.
};

Result<int> Submit(const SubmitOptions& options, std::string_view program) {
  IoLoop loop;
  // PID 1 of a container ignores signals that it does not handle. The handler bypasses the loop,
  // which blocks while standard output is full. The job itself keeps running.
  for (const int number : {SIGINT, SIGTERM})
    std::ignore = std::signal(number, [](int caught) { _exit(128 + caught); });
  std::optional<TlsClient> tls;
  if (options.address.secure) {
    TRY_ASSIGN(tls, TlsClient::Create(options.tls));
  }
  // A pod's proxy settings are meant for traffic that leaves the cluster.
  TRY_ASSIGN(const std::optional<Url> proxy,
             ChooseProxy(options.address, IsInSubmitterPod() ? StringMap() : CurrentEnvironment()));
  HttpClient dashboard(
      loop, [&] { return Dial(loop, options.address, tls, proxy); }, options.address.Authority(),
      options.address.path);
  Submission submission(loop, dashboard, options, program);
  return loop.Run(submission.Run());
}

}  // namespace

int RunSubmitter(std::string_view program, const Strings& words) {
  const std::string first = words.empty() ? "" : words.front();
  if (first == "-h" || first == "--help" || first == "--version") {
    const std::string text = first == "--version" ? VersionLine("heliostat-submit")
                                                  : SubmitOptions::Describe(program).Help();
    return WriteAll(STDOUT_FILENO, text) ? 0 : kExitFailure;
  }
  const Result<SubmitOptions> options =
      SubmitOptions::Parse(words, CurrentEnvironment(), program == "submitter");
  const Result<int> code = options ? Submit(*options, program) : Failure(options.error());
  if (!code) Say(program, code.error().message);
  return code.value_or(options ? kExitNoVerdict : kExitUsage);
}

}  // namespace heliostat
