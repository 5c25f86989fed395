#include "client/driver_output.h"

#include <algorithm>

#include "api/core/pod.h"
#include "api/labels.h"
#include "client/history_client.h"
#include "client/objects.h"
#include "net/http/url.h"
#include "plan/job/attempt.h"
#include "ray/job_log.h"
#include "store/ray_access.h"
#include "store/rest.h"

namespace heliostat {
namespace {

void ReportGap(Target& target, const Object& job, std::string_view cause) {
  target.listener().Notice("the log of job {} is incomplete: {}", job.name(), cause);
}

// Reads the copy that the local service keeps.
class StoredOutput : public DriverOutput {
 public:
  explicit StoredOutput(Target& target) : target_(target), history_(target) {}

  Async<> CatchUp(const Object& job, bool /*is_last*/) override {
    while (has_reader()) {
      CO_TRY_ASSIGN(const std::string piece,
                    co_await history_.ReadLog({job.ns(), job.uid(), attempt_}, offset_));
      Emit(piece);
      if (!piece.empty()) continue;
      if (attempt_ >= CurrentAttempt(job)) {
        const std::string cause = job.Annotation(annotation::kIncompleteLog);
        if (std::exchange(reported_cause_, cause) != cause) ReportIncompleteLog(target_, job);
        break;
      }
      reported_cause_.clear();
      ++attempt_;
      offset_ = 0;
    }
    co_return {};
  }

 private:
  Target& target_;
  HistoryClient history_;
  std::string reported_cause_;  // Why this attempt's log is incomplete, as last said.
};

// Reads from Ray itself, through the API server.
class LiveOutput : public DriverOutput {
 public:
  LiveOutput(Target& target, Reader reader) : target_(target), reader_(reader) {}

  Async<> CatchUp(const Object& job, bool is_last) override {
    if (CurrentAttempt(job) != attempt_) {
      if (link_ && !is_done_)
        ReportGap(target_, job, "the cluster was deleted before the last lines were read");
      attempt_ = CurrentAttempt(job);
      offset_ = 0;
      is_done_ = false;
      link_.reset();
    }
    const JobStatus status = JobStatus::Read(job["status"]);
    const bool must_finish =
        is_last || driver::HasEnded(status.driver_status) || status.state == JobState::kRetrying;
    if (is_done_ || status.driver_status.empty() ||
        (!must_finish && target_.loop().Now() < next_poll_))
      co_return {};
    Result<> outcome = denial_ ? Failure(*denial_) : co_await Read(job, status, must_finish);
    // A user who may not read the cluster's token follows the operator's copy of the log instead.
    if (FailedWith(outcome, Code::kDenied) && !link_) {
      denial_ = outcome.error();
      next_poll_ = target_.loop().Now() + 1s;
      const bool is_copied = co_await CopyFromHistory(job);
      if (status.state == JobState::kRunning && (is_copied || !is_last)) co_return {};
    }
    const bool is_lost = !outcome && !FailedWith(outcome, Code::kUnavailable);
    if (!must_finish && !is_lost) co_return {};
    is_done_ = true;
    if (!outcome) {
      link_.reset();
      const bool is_read = co_await ReadHistory(job) ||
                           (!has_begun() && IsFinal(status.state) && co_await ReadSubmitter(job));
      if (is_read) {
        ReportIncompleteLog(target_, job);
      } else if (status.driver_start_time) {
        ReportGap(target_, job, outcome.error().message);
      }
    }
    if (reader_ == Reader::kCreator) co_await ReleaseCluster(job);
    co_return {};
  }

 private:
  struct Link {
    std::unique_ptr<RayConnection> ray;
    std::optional<JobLog> log;
  };

  Async<> Read(const Object& job, const JobStatus& status, bool to_the_end) {
    next_poll_ = target_.loop().Now() + 200ms;
    if (!link_) {
      CO_TRY_ASSIGN(const Object cluster, co_await target_.store().Get(
                                              Kind::kRayCluster, {job.ns(), status.cluster_name}));
      CO_TRY_ASSIGN(std::unique_ptr<RayConnection> ray, co_await ConnectToRay(target_, cluster));
      link_ = std::make_unique<Link>(std::move(ray));
      link_->log.emplace(
          target_.loop(), link_->ray->client, DriverLogName(status.job_id),
          [this](std::string_view bytes) {
            Emit(bytes);
            return Result<>();
          },
          offset_);
    }
    if (!link_->log->has_node()) CO_TRY(co_await FindDriver(job, status));
    if (to_the_end) co_return co_await link_->log->Finish();
    co_return {};
  }

  Async<> FindDriver(const Object& job, const JobStatus& status) {
    CO_TRY_ASSIGN(const std::optional<RayJobInfo> info,
                  co_await link_->ray->client.Find(status.job_id));
    if (!info) co_return Fail(Code::kNotFound, "Ray no longer has a record of the job");
    if (info->node_id.empty()) co_return {};
    CO_TRY_ASSIGN(const Objects pods, co_await target_.PodsOf({job.ns(), status.cluster_name}));
    const std::optional<Endpoint> agent = AgentEndpoint(pods, info->agent_address);
    link_->log->Follow(info->node_id, agent ? target_.Reach(*agent) : nullptr);
    co_return {};
  }

  // Streams the rest from the operator's copy. Returns false if that copy lacks some of what was
  // streamed already, or is still being written.
  Task<bool> ReadHistory(const Object& job) {
    const JobState state = JobStatus::Read(job["status"]).state;
    if (state == JobState::kRunning) co_return false;
    HistoryClient history(target_);
    const AttemptId attempt{job.ns(), job.uid(), attempt_};
    if ((co_await history.ReadLog(attempt, std::max<int64_t>(offset_ - 1, 0))).value_or("").empty())
      co_return false;
    co_return co_await CopyFromHistory(job);
  }

  Task<bool> CopyFromHistory(const Object& job) {
    HistoryClient history(target_);
    while (true) {
      const Result<std::string> piece =
          co_await history.ReadLog({job.ns(), job.uid(), attempt_}, offset_);
      if (!piece || piece->empty()) co_return piece.has_value();
      Emit(*piece);
    }
  }

  // The submitter's pod outlives the cluster. Returns whether its log could be read.
  Task<bool> ReadSubmitter(const Object& job) {
    const Scope scope{Kind::kPod, job.ns(),
                      Format("job-name={},{}=RayJob", job.name(), label::kOriginKind)};
    const Objects pods = (co_await target_.store().ListAll(scope)).value_or(Objects());
    if (pods.empty()) co_return false;
    const Object& last = *std::ranges::max_element(pods, {}, &Object::created);
    const auto emit = [this](std::string_view bytes) {
      Emit(bytes);
      return true;
    };
    co_return (co_await ReadPodLog(target_, last, {}, emit)).has_value();
  }

  Task<> ReleaseCluster(const Object& job) {
    Json patch;
    At(patch, {"metadata", "annotations", annotation::kLogRead}) = std::to_string(attempt_);
    std::ignore = co_await target_.store().Patch(Kind::kRayJob, job.key(), std::move(patch));
  }

  Target& target_;
  Reader reader_;
  std::unique_ptr<Link> link_;
  Time next_poll_;
  std::optional<Error> denial_;  // Is set once this user was denied the cluster or its token.
  bool is_done_ = false;
};

}  // namespace

std::unique_ptr<DriverOutput> DriverOutput::For(Target& target, const Object& job, Reader reader,
                                                OutputSink sink, int64_t offset) {
  std::unique_ptr<DriverOutput> output;
  if (target.is_local()) {
    output = std::make_unique<StoredOutput>(target);
  } else {
    output = std::make_unique<LiveOutput>(target, reader);
  }
  output->sink_ = std::move(sink);
  output->offset_ = offset;
  output->attempt_ = CurrentAttempt(job);
  return output;
}

void DriverOutput::Emit(std::string_view bytes) {
  has_reader_ = has_reader_ && sink_(bytes);
  offset_ += std::ssize(bytes);
}

void ReportIncompleteLog(Target& target, const Object& job) {
  const std::string cause = job.Annotation(annotation::kIncompleteLog);
  if (!cause.empty()) ReportGap(target, job, cause);
}

int64_t CurrentAttempt(const Object& job) {
  return std::max<int64_t>(Attempt(job, JobStatus::Read(job["status"])).number(), 1);
}

Result<int64_t> ChooseAttempt(const Object& job, std::optional<int64_t> asked) {
  const int64_t last = CurrentAttempt(job);
  if (asked && (*asked < 1 || *asked > last))
    return Fail(Code::kNotFound, "job {} has had only {}", job.name(), Count(last, "attempt"));
  return asked.value_or(last);
}

Async<> ReadPodLog(Target& target, const Object& pod, PodLogOptions options, OutputSink sink) {
  if (options.previous && target.is_local())
    target.listener().Notice("a local pod keeps all the runs of a container in this one log");
  const StringMap query = {
      {"container",
       options.container.empty() ? MainContainer(pod)["name"].Text() : options.container},
      {"follow", options.follow ? "true" : ""},
      {"previous", options.previous ? "true" : ""},
      {"tailLines", options.tail ? std::to_string(*options.tail) : ""}};
  HttpRequest request{.target = WithQuery(RestPath(Kind::kPod, pod.key()) + "/log", query)};
  bool has_reader = true;
  const Result<HttpResponse> response =
      co_await target.connection().Send(std::move(request), [&](std::string_view bytes) {
        has_reader = sink(bytes);
        return has_reader ? Result<>() : Fail(Code::kUnavailable, "nobody reads the output");
      });
  if (!has_reader) co_return {};
  CO_TRY(response);
  if (!response->ok()) co_return Failure(ResponseToError(*response));
  co_return {};
}

}  // namespace heliostat
