#include "plan/attempt.h"

#include <algorithm>

#include "api/labels.h"
#include "api/name_rules.h"
#include "api/pod.h"

namespace heliostat {
namespace {

std::string IdOf(const Object& job, const JobStatus& status) {
  return Format("{}/{}", job.uid(), status.cluster_name);
}

}  // namespace

Attempt::Attempt(const Object& job, const JobStatus& status) : job_(job) {
  const std::string stored_id = job.Annotation(annotation::kAttemptId);
  if (!stored_id.starts_with(job.uid() + "/")) return;
  // The first is opened just before its status is stored, and counts only once that has been.
  if (status.state == JobState::kNew && !status.start_time &&
      job.Annotation(annotation::kRaySession).empty())
    return;
  number_ =
      std::clamp<int64_t>(ParseInt(job.Annotation(annotation::kAttempt)).value_or(0), 0, INT32_MAX);
  is_open_ = stored_id == IdOf(job, status);
  if (!is_open_) return;
  session_ = job.Annotation(annotation::kRaySession);
  head_ = job.Annotation(annotation::kHeadInstance);
  failure_ = job.Annotation(annotation::kGivenUp);
}

std::string Attempt::NextSuffix(std::string_view purpose) const {
  return NameSuffix(Format("{}/{}/{}", job_.uid(), number_ + 1, purpose));
}

void Attempt::Open(Plan& plan, const JobStatus& status, std::string_view session) const {
  plan.Annotate(job_, annotation::kAttempt, std::to_string(number_ + 1));
  plan.Annotate(job_, annotation::kAttemptId, IdOf(job_, status));
  plan.Annotate(job_, annotation::kRaySession, session);
  plan.Annotate(job_, annotation::kHeadInstance, "");
  plan.Annotate(job_, annotation::kExitCode, "");
  plan.Annotate(job_, annotation::kGivenUp, "");
  plan.Annotate(job_, annotation::kIncompleteLog, "");
  plan.Annotate(job_, annotation::kKeepUntil, "");
}

std::string HeadInstance(const Object& head) {
  const JsonView container = RayContainerStatus(head);
  if (!container["state"]["running"].exists() || HasEnded(head)) return "";
  return Format("{}/{}", head.uid(), container["restartCount"].Int().value_or(0));
}

}  // namespace heliostat
