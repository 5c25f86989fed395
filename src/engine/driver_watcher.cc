#include "engine/driver_watcher.h"

#include "api/job/status.h"
#include "base/cleanup.h"
#include "base/log.h"
#include "engine/usage_sampler.h"
#include "history/metrics.h"
#include "store/ray_access.h"
#include "store/worker_logs.h"

namespace heliostat {
namespace {

using Answer = DriverReport::Answer;

}  // namespace

DriverWatcher::DriverWatcher(EventLoop& loop, Backend& backend, ArchiveThread* archive,
                             PollRate& poll_rate, const Object& job, DriverAddress address,
                             std::function<Objects()> list_pods, std::function<void()> on_change)
    : loop_(loop),
      backend_(backend),

      archive_(archive),
      poll_rate_(poll_rate),
      job_(job.key()),

      attempt_{job.ns(), job.uid(), address.attempt},
      address_(std::move(address)),
      list_pods_(std::move(list_pods)),
      on_change_(std::move(on_change)),
      report_{.attempt = address_.attempt},
      work_(loop) {
  if (!address_.dashboard) {
    Publish({.answer = Answer::kUnreachable, .message = "the cluster has no running head"});
    return;
  }
  dashboard_ = backend.Reach(*address_.dashboard);
  client_.emplace(loop, *dashboard_);
  if (archive != nullptr) {
    log_.emplace(loop, *archive, attempt_, *client_, address_.job_id,
                 std::bind_front(&DriverWatcher::SetLogFailure, this));
  }
  task_.Spawn(Run());
}

void DriverWatcher::Submit(Json request) {
  if (report_.answer != Answer::kUnknownJob) return;
  submission_ = std::move(request);
  submission_session_ = report_.session;
  report_.answer = Answer::kNoneYet;
  work_.Notify();
}

void DriverWatcher::Stop() {
  if (report_.stopping_since) return;
  report_.stopping_since = loop_.Now();
  work_.Notify();
  on_change_();
}

void DriverWatcher::NoteDriverWasSeen() {
  if (seen_by_) return;
  seen_by_ = loop_.Now();
  if (report_.answer == Answer::kUnknownJob) report_.answer = Answer::kNoneYet;
}

Task<> DriverWatcher::Run() {
  co_await PollToTheEnd();
  sampler_.Cancel();
  co_await FinishCopying();
}

Task<> DriverWatcher::PollToTheEnd() {
  ++poll_rate_.drivers_polled;
  const Cleanup leave([this] { --poll_rate_.drivers_polled; });
  const Time began = loop_.Now();
  while (!driver::HasEnded(report_.status)) {
    if (!submission_.is_null()) {
      const Result<> sent = co_await SendSubmission();
      failure_.reset();
      if (!sent && !FailedWith(sent, Code::kAlreadyExists)) {
        failure_ = {Verb::kSubmit, "Driver", sent.error()};
        co_await loop_.Sleep(500ms);
      }
      accepted_submission_ = sent ? std::move(submission_) : Json();
      submission_ = nullptr;
    }
    Result<DriverReport> answer = co_await Ask();
    const bool is_outdated =
        answer && answer->answer == Answer::kUnknownJob && answer->asked_at < seen_by_;
    if (!submission_.is_null() || is_outdated) continue;
    Publish(answer
                ? *std::move(answer)
                : DriverReport{.answer = Answer::kUnreachable, .message = answer.error().message});
    if (driver::HasEnded(report_.status)) break;
    if (report_.stopping_since && !stop_delivered_ && report_.answer == Answer::kFound) {
      stop_delivered_ = (co_await client_->Stop(address_.job_id)).value_or(false);
    }
    const Duration age = loop_.Now() - report_.stopping_since.value_or(began);
    co_await work_.Wait(poll_rate_.PollInterval(age));
  }
}

Async<> DriverWatcher::Authenticate() {
  if (authenticated_ || address_.token_secret.empty()) co_return {};
  CO_TRY(co_await UseRayToken(backend_.store(), {job_.ns, address_.token_secret}, *client_));
  authenticated_ = true;
  co_return {};
}

Async<> DriverWatcher::SendSubmission() {
  if (!address_.shipment.empty()) CO_TRY(co_await DeliverCode());
  // The head may have been replaced while the plan's annotations were being stored.
  CO_TRY_ASSIGN(const std::string session, co_await client_->SessionName());
  if (session != submission_session_) co_return Fail(Code::kUnavailable, "Ray has restarted");
  co_return co_await client_->Submit(submission_);
}

Async<> DriverWatcher::DeliverCode() {
  if (archive_ == nullptr)
    co_return Fail(Code::kInvalid,
                   "The job has shipped code, but the operator has no volume to store code on");
  const auto prepare = [job = job_, attempt = attempt_,
                        shipment = address_.shipment](Archive& archive) {
    return archive.PrepareCode(job, attempt, shipment);
  };
  CO_TRY_ASSIGN(const Archive::JobCode code, co_await archive_->Call<Archive::JobCode>(prepare));
  co_return co_await Deliver(code.shipment, *client_, code.access,
                             Format("{}/{}", attempt_.job_uid, attempt_.number), submission_);
}

Async<DriverReport> DriverWatcher::Ask() {
  const Time asked_at = loop_.Now();
  CO_TRY(co_await Authenticate());
  Result<std::optional<RayJobInfo>> found = co_await client_->Find(address_.job_id);
  if (FailedWith(found, Code::kDenied)) authenticated_ = false;
  CO_TRY_ASSIGN(std::optional<RayJobInfo> job, std::move(found));
  if (!job) {
    // The session is read after the job, so an unchanged session proves that Ray has not restarted.
    CO_TRY_ASSIGN(std::string session, co_await client_->SessionName());
    co_return DriverReport{
        .answer = Answer::kUnknownJob, .asked_at = asked_at, .session = std::move(session)};
  }
  failure_.reset();
  CO_TRY_ASSIGN(const bool is_resubmitted, co_await ResubmitIfNeverScheduled(*job));
  if (is_resubmitted) job = RayJobInfo{.status = "PENDING", .message = std::move(job->message)};
  FollowLog(*job);
  job_info_ = {.status = job->status, .ray_job_id = job->ray_job_id};
  if (archive_ != nullptr && job->status == "RUNNING" && sampler_.empty())
    sampler_.Spawn(
        SampleUsage(loop_, backend_, *archive_, *client_, poll_rate_, attempt_, list_pods_));
  co_return DriverReport{.answer = Answer::kFound,
                         .asked_at = asked_at,
                         .status = job->status,
                         .message = std::move(job->message),
                         .start_time = job->start_time,
                         .end_time = job->end_time,
                         .exit_code = job->exit_code,
                         .is_copying = log_ && job->has_ended()};
}

// For some seconds after a fault-tolerant head is replaced, Ray may ask a worker that does not know
// the new head yet to place the job there, and then fails the job. No driver has started.
Async<bool> DriverWatcher::ResubmitIfNeverScheduled(const RayJobInfo& job) {
  constexpr int kMostResubmissions = 60;
  if (!job.node_id.empty()) accepted_submission_ = nullptr;
  const bool was_never_scheduled =
      job.status == driver::kFailed &&
      job.message.starts_with("Job supervisor actor could not be scheduled") &&
      job.message.contains("NodeAffinitySchedulingStrategy");
  if (!was_never_scheduled || accepted_submission_.is_null() || report_.stopping_since ||
      ++resubmissions_ > kMostResubmissions) {
    co_return false;
  }
  LogInfo("RayJob {}/{}: submit the driver again: Ray could not place it", job_.ns, job_.name);
  co_await loop_.Sleep(1s);
  CO_TRY(co_await client_->Delete(address_.job_id));
  CO_TRY(co_await client_->Submit(accepted_submission_));
  co_return true;
}

void DriverWatcher::FollowLog(const RayJobInfo& job) {
  if (!log_ || log_->has_node() || job.node_id.empty()) return;
  const std::optional<Endpoint> agent = AgentEndpoint(list_pods_(), job.agent_address);
  log_->Follow(job.node_id, agent ? backend_.Reach(*agent) : nullptr);
}

void DriverWatcher::SetLogFailure(const Result<>& outcome) {
  const std::string cause = outcome ? "" : outcome.error().message;
  if (std::exchange(report_.log_failure, cause) == cause) return;
  if (!outcome) LogWarning("the log of job {}/{} is incomplete: {}", job_.ns, job_.name, cause);
  on_change_();
}

Task<> DriverWatcher::FinishCopying() {
  if (!log_) co_return;
  const bool has_outputs = !address_.shipment.empty();
  if (has_outputs && archive_->CheckHealth()) {
    archive_->Post([attempt = attempt_, has_started = log_->has_node()](Archive& archive) {
      if (const auto copier = archive.OutputsOf(attempt)) copier->End(has_started);
    });
  }
  TaskGroup workers;
  workers.Spawn(CopyWorkerLogs());
  SetLogFailure(co_await log_->Finish());
  const auto read_metrics = [attempt = attempt_](Archive& archive) {
    return ReadMetrics(archive.loop(), archive.history().files(), attempt);
  };
  report_.metrics = (co_await archive_->Call<JsonObject>(read_metrics)).value_or(JsonObject());
  if (has_outputs) {
    const auto await_outputs = [attempt = attempt_](Archive& archive) -> Async<std::string> {
      const std::shared_ptr<OutputCopier> copier = archive.OutputsOf(attempt);
      if (!copier) co_return "";
      co_await copier->AwaitLastCopy();
      co_return DescribeUnkeptFiles(copier->outputs());
    };
    const Result<std::string> left = co_await archive_->Call<std::string>(await_outputs);
    report_.files_left = left ? *left : Format("the job's files, since {}", left.error().message);
  }
  while (!workers.empty()) co_await work_.Wait();
  report_.is_copying = false;
  on_change_();
}

Task<> DriverWatcher::CopyWorkerLogs() {
  Result<std::string> logs = co_await ReadWorkerLogs(loop_, *client_, job_info_, list_pods_());
  if (!logs) {
    LogWarning("cannot keep the workers' logs of Ray job {}: {}", address_.job_id,
               logs.error().message);
  } else if (!logs->empty() && archive_->CheckHealth()) {
    archive_->Post([attempt = attempt_, text = *std::move(logs)](Archive& archive) {
      archive.history().Store(attempt, AttemptFile::kWorkerLogs, text);
    });
  }
  work_.Notify();
}

void DriverWatcher::Publish(DriverReport report) {
  report.attempt = address_.attempt;
  report.stopping_since = report_.stopping_since;
  report.log_failure = report_.log_failure;
  const bool is_first_since_stop = report.was_asked_since_stop() && !report_.was_asked_since_stop();
  report_.asked_at = report.asked_at;
  if (report == report_ && !is_first_since_stop) return;
  report_ = std::move(report);
  on_change_();
}

}  // namespace heliostat
