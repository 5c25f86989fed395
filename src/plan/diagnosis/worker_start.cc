// The rules about work that has room on a node, and for which Ray cannot start a worker.
#include <algorithm>
#include <array>

#include "plan/cluster/ray_nodes.h"
#include "plan/diagnosis/activity.h"
#include "plan/diagnosis/rules.h"

namespace heliostat {
namespace {

struct WorkerStartError {
  std::string_view marker;
  std::string_view summary;
  std::string_view remedy;
};

constexpr auto kWorkerStartErrors = std::to_array<WorkerStartError>({
    {"No available ports", "every port between min-worker-port and max-worker-port is taken",
     "Each worker and each actor takes a port. Widen that range in rayStartParams, or leave it "
     "out"},
    {"Too many open files", "the limit on open files is reached", kOpenFilesRemedy},
    {"Resource temporarily unavailable", "the limit on processes and threads is reached",
     "Run fewer workers at once, set OMP_NUM_THREADS=1, or raise the pod's limit on process ids"},
});

// Returns the last error that a worker's own command has printed. Ray's lines begin with a date.
std::string ErrorOfCommand(std::string_view log) {
  std::string found;
  for (const std::string& line : Split(log, '\n')) {
    const std::string lower = Lower(line);
    if (line.starts_with("[20") || line.starts_with(' ') || lower.contains("warning")) continue;
    if (std::ranges::any_of(std::array{"error", "no module named", "not found", "no such file",
                                       "permission denied"},
                            [&](const char* marker) { return lower.contains(marker); })) {
      found = line;
    }
  }
  return found;
}

bool IsInstallingOn(JsonView node) { return node["isInstalling"].IsTrue(); }

// Ray takes a second or two to start a job that needs nothing installed.
bool IsLongPending(Evidence& evidence) {
  const std::optional<Time> since = evidence.context.status.driver_start_time;
  return evidence.driver_status == "PENDING" && since && evidence.HasElapsed(*since, 6s);
}

}  // namespace

RuleResult ExplainWorkerStart(Evidence& evidence, std::string_view who) {
  const std::vector<JsonView> nodes = evidence.AskRay(Topic::kRayStartLogs).Items();
  if (std::ranges::any_of(nodes, IsInstallingOn)) return std::nullopt;
  // A worker that gets as far as its own log file has its errors passed on to the driver.
  const std::string passed_on = evidence.AskRay(Topic::kRayDriverLog).Text();
  for (const JsonView node : nodes) {
    const std::string log = node["errors"].Text();
    const auto* known =
        std::ranges::find_if(kWorkerStartErrors, [&](const WorkerStartError& error) {
          return log.contains(error.marker) || passed_on.contains(error.marker);
        });
    const std::string line = ErrorOfCommand(log);
    if (known == kWorkerStartErrors.end() && line.empty()) continue;
    Object pod;
    if (known == kWorkerStartErrors.end() || log.contains(known->marker))
      pod = PodsByRayNode(evidence.AskRay(Topic::kRayNodes),
                          evidence.context.pods)[node["node"].Text()];
    const std::string start = Format("{} fits on a node, but Ray cannot start a worker for it{}",
                                     who, pod ? " in pod " + pod.name() : "");
    if (known != kWorkerStartErrors.end()) {
      // The rest of the line has a time, which would change the job's status with each try.
      return Trouble{{cause::kWorkerCannotStart, pod.name(),
                      Format("{}: {}", start, known->summary), std::string(known->remedy),
                      std::string(known->marker)}};
    }
    return Trouble{{cause::kWorkerCannotStart, pod.name(), start + ": the worker's command fails",
                    "Correct the runtime env's py_executable, conda or uv, so that it starts a "
                    "Python that has the cluster's Ray",
                    line}};
  }
  return std::nullopt;
}

RuleResult ExplainPendingDriver(Evidence& evidence) {
  if (!IsLongPending(evidence)) return std::nullopt;
  // An entrypoint that asks for resources may only be waiting its turn.
  const Demand demand = DemandOfEntrypoint(evidence.context.job);
  return demand.Total().empty() ? ExplainWorkerStart(evidence, demand.who) : std::nullopt;
}

std::vector<Awaited> ListAwaitedSetup(Evidence& evidence, bool has_pending_work) {
  if (!has_pending_work && evidence.driver_status != "PENDING") return {};
  for (const JsonView node : evidence.AskRay(Topic::kRayStartLogs).Items()) {
    if (!IsInstallingOn(node)) continue;
    return {
        {"Ray is setting up a runtime env. The installer's output appears only when it finishes",
         LogTail(node["setup"].Text())}};
  }
  return {};
}

}  // namespace heliostat
