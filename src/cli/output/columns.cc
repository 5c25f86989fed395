#include "cli/output/columns.h"

#include <algorithm>

#include "api/core/conditions.h"
#include "api/core/pod.h"
#include "api/job/status.h"
#include "api/labels.h"
#include "api/service/status.h"
#include "base/format.h"

namespace heliostat {
namespace {

using Columns = std::vector<std::pair<std::string, std::string>>;

// The columns that are always shown, and those of `-o wide`.
struct Row {
  Columns plain;
  Columns wide;
};

std::string JobStateWord(const Object& job, JobState state) {
  if (job.Annotation(annotation::kDeleted) == "true")
    return IsFinal(state) ? Format("{} (deleted)", NameOf(state)) : "Deleted";
  return job.is_deleting() ? "Terminating" : std::string(NameOf(state));
}

Row JobRow(const Object& job, Time now) {
  const JobStatus status = JobStatus::Read(job["status"]);
  const bool has_run = status.start_time && status.state != JobState::kSuspended &&
                       (status.end_time || job.Annotation(annotation::kDeleted).empty());
  // Past a deadline, jobStatus keeps its last value.
  const bool was_stopped = status.driver_end_time && !driver::HasEnded(status.driver_status);
  return {{{"STATE", JobStateWord(job, status.state)},
           {"DRIVER", was_stopped ? std::string(driver::kStopped) : status.driver_status},
           {"CLUSTER", status.cluster_name},
           {"DURATION",
            has_run ? FormatDuration(status.end_time.value_or(now) - *status.start_time) : ""}},
          {{"ATTEMPT", job.Annotation(annotation::kAttempt)},
           {"REASON", status.reason},
           {"MESSAGE", std::string(Cut(status.message, "\n").before)}}};
}

Row CronJobRow(const Object& cron_job, Time now) {
  const JsonView spec = cron_job["spec"];
  const std::optional<Time> last = cron_job["status"]["lastScheduleTime"].Timestamp();
  const std::optional<Time> next = ParseTime(cron_job.Annotation(annotation::kNextScheduleTime));
  std::string next_run = spec["suspend"].IsTrue() ? "suspended" : "";
  if (next && next_run.empty())
    next_run = *next + 1s < now ? FormatDuration(now - *next) + " overdue"
                                : "in " + FormatDuration(*next - now);
  return {{{"SCHEDULE", spec["schedule"].Text()},
           {"TIMEZONE", spec["timeZone"].Text()},
           {"LAST-RUN", last ? FormatDuration(now - *last) + " ago" : ""},
           {"NEXT-RUN", next_run}},
          {{"NEXT-TIME", next ? FormatTime(*next) : ""},
           {"MESSAGE", cron_job.Annotation(annotation::kMessage)}}};
}

Row ServiceRow(const Object& service) {
  const std::string message = ServiceMessageOf(service);
  return {
      {{"STATE", ServiceStateOf(service)},
       {"ENDPOINTS", std::to_string(service["status"]["numServeEndpoints"].Int().value_or(0))},
       {"CLUSTER", ActiveClusterOf(service)},
       {"PENDING", PendingClusterOf(service)}},
      {{"MESSAGE",
        std::string(Cut(message.empty() ? service.Annotation(annotation::kMessage) : message, "\n")
                        .before)}}};
}

std::string ClusterState(const Object& cluster) {
  const JsonView status = cluster["status"];
  if (cluster.is_deleting()) return "terminating";
  if (status["reason"].exists()) return "invalid";
  if (ConditionHolds(status, condition::kSuspending)) return "suspending";
  if (ConditionHolds(status, condition::kSuspended)) return "suspended";
  return status["state"].Text() == "ready" ? "ready" : "starting";
}

Row ClusterRow(const Object& cluster) {
  const JsonView status = cluster["status"];
  const std::string trouble = FindCondition(status, condition::kReplicaFailure)["message"].Text();
  return {{{"STATE", ClusterState(cluster)},
           {"WORKERS", Format("{}/{}", status["readyWorkerReplicas"].Int().value_or(0),
                              status["desiredWorkerReplicas"].Int().value_or(0))},
           {"CPUS", status["desiredCPU"].ScalarText()},
           {"MEMORY", status["desiredMemory"].ScalarText()},
           {"GPUS", status["desiredGPU"].ScalarText()}},
          {{"TPUS", status["desiredTPU"].ScalarText()},
           {"HEAD-IP", status["head"]["podIP"].Text()},
           {"MESSAGE", status["reason"].Text(trouble)}}};
}

Row PodRow(const Object& pod) {
  int64_t ready = 0;
  int64_t restarts = 0;
  for (const JsonView container : pod["status"]["containerStatuses"].Items())
    ready += container["ready"].IsTrue() ? 1 : 0;
  for (const JsonView container : AllContainerStatuses(pod))
    restarts += container["restartCount"].Int().value_or(0);
  return {{{"READY", Format("{}/{}", ready, pod["spec"]["containers"].Items().size())},
           {"STATUS", PodStatusWord(pod)},
           {"RESTARTS", std::to_string(restarts)}},
          {{"IP", pod["status"]["podIP"].Text()},
           {"CLUSTER", pod.Label(label::kCluster)},
           {"GROUP", pod.Label(label::kGroup)}}};
}

}  // namespace

Columns ColumnsFor(Kind kind, const Object& object, bool wide, Time now) {
  Row row;
  if (kind == Kind::kRayJob) row = JobRow(object, now);
  if (kind == Kind::kRayCronJob) row = CronJobRow(object, now);
  if (kind == Kind::kRayService) row = ServiceRow(object);
  if (kind == Kind::kRayCluster) row = ClusterRow(object);
  if (kind == Kind::kPod) row = PodRow(object);
  Columns columns = {{"NAME", object.name()}};
  std::ranges::move(row.plain, std::back_inserter(columns));
  columns.emplace_back("AGE", FormatDuration(now - object.created()));
  if (wide) std::ranges::move(row.wide, std::back_inserter(columns));
  return columns;
}

}  // namespace heliostat
