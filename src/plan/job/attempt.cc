#include "plan/job/attempt.h"

#include <algorithm>

#include "api/core/name_rules.h"
#include "api/core/pod.h"
#include "api/job/retry.h"
#include "api/labels.h"

namespace heliostat {
namespace {

// Where attempts share a cluster, only Ray's id of the job tells them apart.
bool SharesCluster(const Object& job) {
  return RetryPolicy::Read(job.metadata()["annotations"]).on_same_cluster;
}

std::string IdOf(const Object& job, const JobStatus& status) {
  return Format("{}/{}{}", job.uid(), status.cluster_name,
                SharesCluster(job) ? "/" + status.job_id : "");
}

std::string SuffixOf(const Object& job, int64_t number, std::string_view purpose) {
  return NameSuffix(Format("{}/{}/{}", job.uid(), number, purpose));
}

// Finds the attempt number, from `first` on, that generated the names in `status`, or returns 0.
int64_t NumberFromNames(const Object& job, const JobStatus& status, int64_t first) {
  // `status.failed` leaves out suspensions, and evictions that did not count as failures.
  constexpr int64_t kMaxUncounted = 100;
  if (status.cluster_name.empty()) return 0;
  const bool names_cluster = !SharesCluster(job);
  for (int64_t number = first; number <= first + kMaxUncounted; ++number) {
    if ((names_cluster && status.cluster_name.ends_with(SuffixOf(job, number, "cluster"))) ||
        status.job_id.ends_with(SuffixOf(job, number, "job")))
      return number;
  }
  return 0;
}

// Returns 0 if the annotations are absent, or were copied from another job.
int64_t StoredNumber(const Object& job) {
  if (!job.Annotation(annotation::kAttemptId).starts_with(job.uid() + "/")) return 0;
  return std::clamp<int64_t>(ParseInt(job.Annotation(annotation::kAttempt)).value_or(0), 0,
                             INT32_MAX);
}

}  // namespace

Attempt::Attempt(const Object& job, const JobStatus& status) : job_(job) {
  ReadAnnotations(status);
  if (IsFinal(status.state)) return;
  named_number_ = NumberFromNames(job, status, std::max<int64_t>({number_, status.failed, 1}));
  number_ = std::max(number_, named_number_ - 1);
}

void Attempt::ReadAnnotations(const JobStatus& status) {
  const std::string stored_id = job_.Annotation(annotation::kAttemptId);
  if (!stored_id.starts_with(job_.uid() + "/")) return;
  // The first attempt's annotations are written before its status, and count only after that.
  if (status.state == JobState::kNew && !status.start_time &&
      job_.Annotation(annotation::kRaySession).empty())
    return;
  number_ = StoredNumber(job_);
  is_open_ = stored_id == IdOf(job_, status);
  if (!is_open_) return;
  session_ = job_.Annotation(annotation::kRaySession);
  head_ = job_.Annotation(annotation::kHeadInstance);
  failure_ = job_.Annotation(annotation::kGivenUp);
}

std::string Attempt::NextSuffix(std::string_view purpose) const {
  return SuffixOf(job_, number_ + 1, purpose);
}

void Attempt::Open(Plan& plan, const JobStatus& status, std::string_view session) const {
  plan.Annotate(job_, annotation::kAttempt, std::to_string(number_ + 1));
  plan.Annotate(job_, annotation::kAttemptId, IdOf(job_, status));
  plan.Annotate(job_, annotation::kRaySession, session);
  for (const std::string_view key :
       {annotation::kHeadInstance, annotation::kExitCode, annotation::kGivenUp,
        annotation::kIncompleteLog, annotation::kKeepUntil, annotation::kMetrics})
    plan.Annotate(job_, key, "");
}

Json LostMetadata(const Object& previous, const Object& job) {
  if (!previous || StoredNumber(job) >= StoredNumber(previous)) return {};
  const bool has_same_code =
      job["spec"]["runtimeEnvYAML"].Text() == previous["spec"]["runtimeEnvYAML"].Text();
  Json patch;
  for (const auto& [key, value] : previous.metadata()["annotations"].Fields()) {
    const bool is_launch_input =
        key == annotation::kLaunch || key == annotation::kIsolation ||
        (has_same_code && (key == annotation::kCode || key == annotation::kCodeDigest));
    if (annotation::IsState(key) || (is_launch_input && job.Annotation(key).empty()))
      At(patch, {"annotations", key}) = value.json();
  }
  return patch;
}

std::string HeadInstance(const Object& head) {
  const JsonView container = RayContainerStatus(head);
  if (!container["state"]["running"].exists() || HasEnded(head)) return "";
  return Format("{}/{}", head.uid(), container["restartCount"].Int().value_or(0));
}

}  // namespace heliostat
