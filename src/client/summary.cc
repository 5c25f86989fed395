#include "client/summary.h"

#include "api/cluster/spec.h"
#include "api/cluster/status.h"
#include "api/diagnosis.h"
#include "api/job/run_state.h"
#include "api/job/spec.h"
#include "api/job/status.h"
#include "api/labels.h"
#include "api/service/status.h"
#include "base/masking.h"
#include "client/jobs.h"
#include "client/runs.h"
#include "client/verdict.h"
#include "plan/queue/queue.h"

namespace heliostat {
namespace {

std::string Shortened(std::string_view text) {
  constexpr size_t kMostBytes = 500;
  const std::string masked = MaskUrls(Trim(text));
  return masked.size() <= kMostBytes ? masked : masked.substr(0, kMostBytes) + "...";
}

Json Timestamp(std::optional<Time> time) { return time ? Json(FormatTime(*time)) : Json(); }

const char* SuspendOrResume(bool is_suspended) { return is_suspended ? "resume" : "suspend"; }

std::string MessageOfJob(const Object& job, std::string_view state) {
  if (state == "failed") return SummarizeFailure(job["status"]["message"].Text());
  const std::string stage = IsVerdict(state) ? "" : DescribeStage(job, /*output_was_shown=*/true);
  return state == "suspended" || stage == "Running" ? "" : stage;
}

JsonObject JobFields(const Object& job) {
  const JobStatus status = JobStatus::Read(job["status"]);
  const std::string_view state = RunStateOf(job);
  const bool is_suspended = job["spec"]["suspend"].IsTrue();
  Strings actions = {IsVerdict(state) ? "rerun" : "stop"};
  if (CheckSuspendable(job, !is_suspended)) actions.emplace_back(SuspendOrResume(is_suspended));
  actions.emplace_back("delete");
  JsonObject parameters = ParametersOf(job);
  for (auto& parameter : parameters) parameter.value() = MaskUrls(parameter.value().get_string());
  return {{"state", state},
          {"message", MessageOfJob(job, state)},
          {"actions", ToJson(actions)},
          {"exists", true},
          {"run", job.metadata()["annotations"][annotation::kRun].json()},
          {"command", Shortened(job["spec"]["entrypoint"].Text())},
          {"cluster", status.cluster_name.empty() ? JobSpec::Read(job["spec"]).selected_cluster
                                                  : status.cluster_name},
          {"priority", ParseInt(job.Annotation(annotation::kPriority)).value_or(0)},
          {"startedAt", Timestamp(status.driver_start_time)},
          {"endedAt", Timestamp(status.driver_end_time ? status.driver_end_time : status.end_time)},
          {"parameters", std::move(parameters)},
          {"metrics", MetricsOf(job)}};
}

JsonObject ClusterFields(const Object& cluster) {
  const JsonView status = cluster["status"];
  const Queue queue = Queue::Of(cluster);
  const Owner owner = cluster.controller();
  const bool is_suspended =
      ClusterSpec::Read(cluster["spec"], cluster.metadata()["annotations"]).suspend;
  Strings actions = {"delete"};
  if (owner.name.empty()) actions.emplace(actions.begin(), SuspendOrResume(is_suspended));
  return {{"state", ClusterStateOf(cluster)},
          {"message", ClusterMessageOf(cluster)},
          {"actions", ToJson(actions)},
          {"owner",
           owner.name.empty() ? Json() : JsonObject{{"kind", owner.kind}, {"name", owner.name}}},
          {"readyWorkers", status["readyWorkerReplicas"].Int().value_or(0)},
          {"desiredWorkers", status["desiredWorkerReplicas"].Int().value_or(0)},
          {"runningJobs", queue.admitted.size()},
          {"waitingJobs", queue.waiting},
          {"idleSince", Timestamp(ParseTime(cluster.Annotation(annotation::kIdleSince)))}};
}

JsonObject ServiceFields(const Object& service) {
  const std::string message = ServiceMessageOf(service);
  return {{"state", ServiceStateOf(service)},
          {"message", message.empty() ? service.Annotation(annotation::kMessage) : message},
          {"actions", JsonArray{SuspendOrResume(service["spec"]["suspend"].IsTrue()), "delete"}},
          {"endpoints", service["status"]["numServeEndpoints"].Int().value_or(0)},
          {"cluster", ActiveClusterOf(service)}};
}

JsonObject CronJobFields(const Object& cron_job) {
  const JsonView spec = cron_job["spec"];
  const bool is_suspended = spec["suspend"].IsTrue();
  const std::optional<Time> next = ParseTime(cron_job.Annotation(annotation::kNextScheduleTime));
  return {{"state", is_suspended ? "suspended" : (next ? "scheduled" : "unscheduled")},
          {"message", cron_job.Annotation(annotation::kMessage)},
          {"actions", JsonArray{"run", SuspendOrResume(is_suspended), "delete"}},
          {"schedule", spec["schedule"].Text()},
          {"timeZone", spec["timeZone"].Text()},
          {"lastRunAt", cron_job["status"]["lastScheduleTime"].json()},
          {"nextRunAt", is_suspended ? Json() : Timestamp(next)}};
}

JsonObject FieldsOfKind(Kind kind, const Object& object) {
  switch (kind) {
    case Kind::kRayJob: return JobFields(object);
    case Kind::kRayCluster: return ClusterFields(object);
    case Kind::kRayService: return ServiceFields(object);
    default: return CronJobFields(object);
  }
}

}  // namespace

Object SummaryOf(Kind kind, const Object& object) {
  Json summary = FieldsOfKind(kind, object);
  const std::string message = JsonView(summary)["message"].Text();
  At(summary, {"message"}) = Shortened(Cut(Cut(message, "\n").before, kEvidenceHeading).before);
  for (const char* field :
       {"name", "namespace", "uid", "resourceVersion", "creationTimestamp", "labels"})
    At(summary, {"metadata", field}) = object.metadata()[field].json();
  if (object.is_deleting()) At(summary, {"actions"}) = JsonArray();
  return Object(std::move(summary));
}

Object SummaryOfDeleted(const Object& summary) {
  Json deleted = summary.json();
  At(deleted, {"exists"}) = false;
  At(deleted, {"actions"}) = ToJson(Words("rerun"));
  if (!IsVerdict(summary["state"].Text())) {
    At(deleted, {"state"}) = "deleted";
    At(deleted, {"message"}) = "";
  }
  return Object(std::move(deleted));
}

}  // namespace heliostat
