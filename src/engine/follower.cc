#include "engine/follower.h"

#include "api/job_status.h"
#include "base/cleanup.h"
#include "base/log.h"
#include "plan/cluster.h"

namespace heliostat {
namespace {

using Answer = DriverReport::Answer;

}  // namespace

Follower::Follower(EventLoop& loop, Backend& backend, Archive* archive, Pace& pace,
                   const Object& job, DriverAddress address, std::function<void()> on_news)
    : loop_(loop),
      backend_(backend),
      archive_(archive),
      pace_(pace),
      job_(job.key()),
      job_uid_(job.uid()),
      address_(std::move(address)),
      on_news_(std::move(on_news)),
      report_{.attempt = address_.attempt},
      work_(loop) {
  if (!address_.dashboard) {
    Publish({.answer = Answer::kUnreachable, .message = "the cluster has no running head"});
    return;
  }
  dashboard_ = backend.Reach(*address_.dashboard);
  client_.emplace(loop, *dashboard_);
  if (archive != nullptr) {
    const AttemptId attempt{job.space(), job.uid(), address_.attempt};
    log_.emplace(loop, *client_, address_.job_id, archive->history().LogWriter(attempt),
                 archive->history().logs().Size(attempt));
  }
  task_.Spawn(Run());
}

void Follower::Submit(Json request) {
  if (report_.answer != Answer::kUnknownJob) return;
  submission_ = std::move(request);
  submission_session_ = report_.session;
  report_.answer = Answer::kNoneYet;
  work_.Notify();
}

void Follower::Stop() {
  if (report_.stopping_since) return;
  report_.stopping_since = loop_.Now();
  work_.Notify();
  on_news_();
}

void Follower::NoteDriverWasSeen() {
  if (seen_by_) return;
  seen_by_ = loop_.Now();
  if (report_.answer == Answer::kUnknownJob) report_.answer = Answer::kNoneYet;
}

Task<> Follower::Run() {
  co_await PollToTheEnd();
  co_await FinishLog();
}

Task<> Follower::PollToTheEnd() {
  ++pace_.drivers_polled;
  const Cleanup leave([this] { --pace_.drivers_polled; });
  const Time began = loop_.Now();
  while (!driver::HasEnded(report_.status)) {
    if (!submission_.is_null()) {
      const Result<> sent = co_await SendSubmission();
      failure_.reset();
      if (!sent && !FailedWith(sent, Code::kAlreadyExists)) {
        failure_ = {Verb::kSubmit, "Driver", sent.error()};
        co_await loop_.Sleep(500ms);
      }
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
    co_await work_.Wait(pace_.PollInterval(age));
  }
}

Async<> Follower::Authenticate() {
  if (authenticated_ || address_.token_secret.empty()) co_return {};
  CO_TRY_ASSIGN(const Object secret,
                co_await backend_.store().Get(Kind::kSecret, {job_.space, address_.token_secret}));
  client_->UseToken(TokenIn(secret));
  authenticated_ = true;
  co_return {};
}

Async<> Follower::SendSubmission() {
  if (!address_.shipment.empty()) {
    if (archive_ == nullptr)
      co_return Fail(Code::kInvalid,
                     "The job has shipped code, but the operator has no volume to keep that on");
    CO_TRY(co_await archive_->Deliver(job_, job_uid_, address_.attempt, address_.shipment, *client_,
                                      submission_));
  }
  // Storing the intent took time, in which the head may have been replaced.
  CO_TRY_ASSIGN(const std::string session, co_await client_->SessionName());
  if (session != submission_session_) co_return Fail(Code::kUnavailable, "Ray has restarted");
  co_return co_await client_->Submit(submission_);
}

Async<DriverReport> Follower::Ask() {
  const Time asked_at = loop_.Now();
  CO_TRY(co_await Authenticate());
  Result<std::optional<RayJobInfo>> found = co_await client_->Find(address_.job_id);
  if (FailedWith(found, Code::kDenied)) authenticated_ = false;
  CO_TRY_ASSIGN(std::optional<RayJobInfo> job, std::move(found));
  if (!job) {
    // Asked second: a Ray with the old name cannot be younger than the answer above.
    CO_TRY_ASSIGN(std::string session, co_await client_->SessionName());
    co_return DriverReport{
        .answer = Answer::kUnknownJob, .asked_at = asked_at, .session = std::move(session)};
  }
  failure_.reset();
  log_node_ = job->node_id;
  if (log_ && !job->has_ended()) log_->Follow(log_node_);
  co_return DriverReport{.answer = Answer::kFound,
                         .asked_at = asked_at,
                         .status = job->status,
                         .message = std::move(job->message),
                         .start_time = job->start_time,
                         .end_time = job->end_time,
                         .exit_code = job->exit_code,
                         .log_pending = log_ && job->has_ended()};
}

Task<> Follower::FinishLog() {
  if (!log_) co_return;
  if (const Result<> copied = co_await log_->Finish(log_node_); !copied) {
    LogWarning("the log of job {}/{} may be cut short: {}", job_.space, job_.name,
               copied.error().message);
  }
  report_.log_pending = false;
  on_news_();
}

void Follower::Publish(DriverReport report) {
  report.attempt = address_.attempt;
  report.stopping_since = report_.stopping_since;
  report_.asked_at = report.asked_at;
  if (report == report_) return;
  report_ = std::move(report);
  on_news_();
}

}  // namespace heliostat
