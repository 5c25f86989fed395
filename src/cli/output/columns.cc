#include "cli/output/columns.h"

#include <algorithm>
#include <thread>

#include "api/cluster/spec.h"
#include "api/cluster/status.h"
#include "api/core/pod.h"
#include "api/job/status.h"
#include "api/labels.h"
#include "api/service/status.h"
#include "base/format.h"
#include "client/runs.h"
#include "plan/pods/resources.h"
#include "plan/queue/queue.h"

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

std::string CommandCell(const Object& job, const TableOptions& options) {
  constexpr size_t kLongestCommand = 40;
  std::string command = job["spec"]["entrypoint"].Text();
  if (options.is_for_programs) return command;
  command = Join(Words(command), " ");
  if (options.is_wide || command.size() <= kLongestCommand) return command;
  size_t end = kLongestCommand - 3;
  while ((command[end] & 0xC0) == 0x80) --end;  // The cut falls between UTF-8 characters.
  return command.substr(0, end) + "...";
}

Row JobRow(const Object& job, const TableOptions& options, Time now) {
  const JobStatus status = JobStatus::Read(job["status"]);
  const RunTimes times = RunTimes::Of(job, now);
  const auto cell = [&](std::optional<Duration> time) -> std::string {
    if (!time) return "";
    return options.is_for_programs ? std::to_string(*time / 1s) : FormatDuration(*time);
  };
  // Past a deadline, jobStatus keeps its last value.
  const bool was_stopped = status.driver_end_time && !driver::HasEnded(status.driver_status);
  return {{{"RUN", job.Annotation(annotation::kRun).empty() ? "" : RunIdOf(job)},
           {"STATE", JobStateWord(job, status.state)},
           {"DRIVER", was_stopped ? std::string(driver::kStopped) : status.driver_status},
           {"QUEUED", cell(times.queued)},
           {"RUNNING", cell(times.running)},
           {"COMMAND", CommandCell(job, options)}},
          {{"CLUSTER", status.cluster_name},
           {"ATTEMPT", job.Annotation(annotation::kAttempt)},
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

// A pod that requests no CPU has as many as Ray is told, or else those of its machine. The cell is
// empty if that machine is not this one.
std::string CpusCell(const Object& cluster) {
  const bool is_local = !cluster.Annotation(annotation::kIsolation).empty();
  Quantity total = ReadAmount(cluster["status"]["desiredCPU"]).value_or(Quantity());
  for (const GroupSpec& group : ClusterSpec::Read(cluster["spec"], {}).Groups()) {
    if (group.DesiredPods() == 0 || RequestOrLimit(group.ray_container(), "cpu")) continue;
    const JsonView declared = group.fields["resources"]["CPU"].exists()
                                  ? group.fields["resources"]["CPU"]
                                  : group.fields["rayStartParams"]["num-cpus"];
    if (!declared.exists() && !is_local) return "";
    const std::string each = declared.exists()
                                 ? declared.ScalarText()
                                 : std::to_string(std::thread::hardware_concurrency());
    total += Quantity::Parse(each).value_or(Quantity()) * group.DesiredPods();
  }
  return total.Canonical();
}

Row ClusterRow(const Object& cluster) {
  const Queue queue = Queue::Of(cluster);
  const bool has_queue = !cluster.Annotation(annotation::kQueue).empty();
  const JsonView status = cluster["status"];
  return {
      {{"STATE", ClusterStateOf(cluster)},
       {"WORKERS", Format("{}/{}", status["readyWorkerReplicas"].Int().value_or(0),
                          status["desiredWorkerReplicas"].Int().value_or(0))},
       {"CPUS", CpusCell(cluster)},
       {"MEMORY", ReadAmount(status["desiredMemory"]) ? status["desiredMemory"].ScalarText() : ""},
       {"GPUS", status["desiredGPU"].ScalarText()},
       {"JOBS",
        has_queue ? Format("{} running, {} waiting", queue.admitted.size(), queue.waiting) : ""}},
      {{"TPUS", status["desiredTPU"].ScalarText()},
       {"HEAD-IP", status["head"]["podIP"].Text()},
       {"MESSAGE", ClusterMessageOf(cluster)}}};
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

Columns ColumnsFor(Kind kind, const Object& object, const TableOptions& options, Time now) {
  Row row;
  if (kind == Kind::kRayJob) row = JobRow(object, options, now);
  if (kind == Kind::kRayCronJob) row = CronJobRow(object, now);
  if (kind == Kind::kRayService) row = ServiceRow(object);
  if (kind == Kind::kRayCluster) row = ClusterRow(object);
  if (kind == Kind::kPod) row = PodRow(object);

  Columns columns = {{"NAME", object.name()}};
  if (options.with_namespace) columns.insert(columns.begin(), {"NAMESPACE", object.ns()});
  std::ranges::move(row.plain, std::back_inserter(columns));
  if (options.is_for_programs) {
    columns.emplace_back("CREATED", FormatTime(object.created()));
  } else {
    columns.emplace_back("AGE", FormatDuration(now - object.created()));
  }
  if (options.is_wide) std::ranges::move(row.wide, std::back_inserter(columns));
  return columns;
}

std::string ResultCell(JsonView value, const TableOptions& options) {
  if (!value.exists()) return "nan";
  return value.json().is_double() && !options.is_for_programs
             ? Format("{:.6g}", value.Number().value_or(0))
             : value.ScalarText();
}

// Adds a column for each name that `values_of` gives for any of the jobs.
void AddResults(std::string_view prefix, JsonObject (*values_of)(const Object&),
                const Objects& jobs, const TableOptions& options, std::vector<Strings>& rows) {
  std::map<std::string, size_t> column_of;
  for (size_t row = 1; const Object& job : jobs) {
    for (const auto& [name, value] : values_of(job)) {
      const auto [entry, is_new] = column_of.try_emplace(name, rows.front().size());
      if (is_new)
        rows.front().push_back(Format("{}{}", options.is_for_programs ? prefix : "", entry->first));
      rows[row].resize(rows.front().size());
      rows[row][entry->second] = ResultCell(value, options);
    }
    ++row;
  }
  for (Strings& row : rows) row.resize(rows.front().size());
}

}  // namespace

std::vector<Strings> Tabulate(Kind kind, const Objects& objects, const TableOptions& options,
                              Time now) {
  std::vector<Strings> rows(1);
  for (auto& [heading, cell] : ColumnsFor(kind, {}, options, now))
    rows.front().push_back(options.is_for_programs ? Lower(heading) : heading);
  for (const Object& object : objects) {
    Strings& row = rows.emplace_back();
    for (auto& [heading, cell] : ColumnsFor(kind, object, options, now))
      row.push_back(std::move(cell));
  }
  if (kind == Kind::kRayJob && options.with_results) {
    AddResults("parameters.", ParametersOf, objects, options, rows);
    AddResults("metrics.", MetricsOf, objects, options, rows);
  }
  return rows;
}

}  // namespace heliostat
