#include "cli/driver_output.h"

#include <algorithm>

#include "api/labels.h"
#include "backend/rest.h"
#include "cli/console.h"
#include "cli/history_client.h"
#include "cli/ray_access.h"
#include "net/url.h"
#include "plan/attempt.h"
#include "ray/job_log.h"

namespace heliostat {
namespace {

// From the copy that the local service keeps.
class StoredOutput : public DriverOutput {
 public:
  explicit StoredOutput(Target& target) : history_(target) {}

  Async<> CatchUp(const Object& job, bool /*is_last*/) override {
    while (has_reader()) {
      CO_TRY_ASSIGN(const std::string piece,
                    co_await history_.ReadLog({job.space(), job.uid(), attempt_}, printed_));
      Emit(piece);
      if (!piece.empty()) continue;
      if (attempt_ >= CurrentAttempt(job)) break;
      ++attempt_;
      printed_ = 0;
    }
    co_return {};
  }

 private:
  HistoryClient history_;
};

// From Ray itself, through the API server.
class LiveOutput : public DriverOutput {
 public:
  LiveOutput(Target& target, Reader reader) : target_(target), reader_(reader) {}

  Async<> CatchUp(const Object& job, bool is_last) override {
    if (CurrentAttempt(job) != attempt_) {
      attempt_ = CurrentAttempt(job);
      printed_ = 0;
      is_done_ = false;
      link_.reset();
    }
    const JobStatus status = JobStatus::Read(job["status"]);
    const bool must_finish = is_last || driver::HasEnded(status.driver_status);
    if (is_done_ || status.driver_status.empty() ||
        (!must_finish && target_.loop().Now() < next_look_))
      co_return {};
    Result<> outcome = co_await Read(job, status, must_finish);
    const bool is_lost = !outcome && !FailedWith(outcome, Code::kUnavailable);
    if (!must_finish && !is_lost) co_return {};
    is_done_ = true;
    if (!outcome && !has_begun() && IsFinal(status.state))
      outcome = co_await ReadSubmitter(job, outcome.error());
    if (!outcome && status.driver_start_time)
      Say("cannot read all of the output: {}", outcome.error().message);
    if (reader_ == Reader::kCreator) co_await ReleaseCluster(job);
    co_return {};
  }

 private:
  struct Link {
    std::unique_ptr<Http> dashboard;
    std::optional<JobsClient> ray;
    std::optional<JobLog> log;
    std::string node_id;
  };

  Async<> Read(const Object& job, const JobStatus& status, bool to_the_end) {
    next_look_ = target_.loop().Now() + 200ms;
    if (!link_) {
      CO_TRY_ASSIGN(
          const Object cluster,
          co_await target_.store().Get(Kind::kRayCluster, {job.space(), status.cluster_name}));
      CO_TRY_ASSIGN(const RayAccess access, co_await FindRay(target_, cluster));
      link_ = std::make_unique<Link>(target_.connection().Under(ProxyPath(access.dashboard)));
      link_->ray.emplace(target_.loop(), *link_->dashboard);
      if (!access.token.empty()) link_->ray->UseToken(access.token);
      link_->log.emplace(target_.loop(), *link_->ray, status.job_id, Printer());
    }
    if (link_->node_id.empty()) {
      CO_TRY_ASSIGN(const std::optional<RayJobInfo> info, co_await link_->ray->Find(status.job_id));
      if (!info) co_return Fail(Code::kNotFound, "Ray no longer knows the job");
      link_->node_id = info->node_id;
    }
    if (to_the_end) co_return co_await link_->log->Finish(link_->node_id);
    link_->log->Follow(link_->node_id);
    co_return {};
  }

  // Its pod outlives the cluster.
  Async<> ReadSubmitter(const Object& job, Error otherwise) {
    const Scope scope{Kind::kPod, job.space(),
                      Format("job-name={},{}=RayJob", job.name(), label::kOriginKind)};
    CO_TRY_ASSIGN(const Objects pods, co_await target_.store().ListAll(scope));
    if (pods.empty()) co_return Failure(std::move(otherwise));
    co_return co_await ReadPodLog(target_, *std::ranges::max_element(pods, {}, &Object::created),
                                  "", false, Printer());
  }

  Task<> ReleaseCluster(const Object& job) {
    Json patch;
    At(patch, {"metadata", "annotations", annotation::kLogRead}) = std::to_string(attempt_);
    std::ignore = co_await target_.store().Patch(Kind::kRayJob, job.key(), std::move(patch));
  }

  BodySink Printer() {
    return [this](std::string_view bytes) {
      Emit(bytes);
      return Result<>();
    };
  }

  Target& target_;
  Reader reader_;
  std::unique_ptr<Link> link_;
  Time next_look_;
  bool is_done_ = false;
};

}  // namespace

std::unique_ptr<DriverOutput> DriverOutput::For(Target& target, const Object& job, Reader reader) {
  std::unique_ptr<DriverOutput> output;
  if (target.is_local()) {
    output = std::make_unique<StoredOutput>(target);
  } else {
    output = std::make_unique<LiveOutput>(target, reader);
  }
  output->attempt_ = CurrentAttempt(job);
  return output;
}

void DriverOutput::Emit(std::string_view bytes) {
  has_reader_ = has_reader_ && Print(bytes);
  printed_ += std::ssize(bytes);
}

int64_t CurrentAttempt(const Object& job) {
  return std::max<int64_t>(Attempt(job, JobStatus::Read(job["status"])).number(), 1);
}

Async<> ReadPodLog(Target& target, const Object& pod, std::string container, bool follow,
                   BodySink sink) {
  if (container.empty()) container = pod["spec"]["containers"][0]["name"].Text();
  HttpRequest request{.target =
                          WithQuery(RestPath(Kind::kPod, pod.key()) + "/log",
                                    {{"container", container}, {"follow", follow ? "true" : ""}})};
  CO_TRY_ASSIGN(const HttpResponse response,
                co_await target.connection().Send(std::move(request), std::move(sink)));
  if (!response.ok()) co_return Failure(ResponseToError(response));
  co_return {};
}

}  // namespace heliostat
