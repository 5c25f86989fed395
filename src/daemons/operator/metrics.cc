#include "daemons/operator/metrics.h"

#include <sys/resource.h>
#include <unistd.h>

#include "backends/kube/leader_election.h"
#include "net/http/metrics_writer.h"

namespace heliostat {
namespace {

// The names are those of controller-runtime, on which KubeRay is built.
void AddControllers(const Engine& engine, MetricsWriter& out) {
  using Statistics = Engine::Statistics;
  const auto add_each = [&](std::string_view name, const auto& value_of, StringMap labels = {}) {
    for (const auto& [kind, statistics] : engine.statistics()) {
      labels["controller"] = Lower(NameOf(kind));
      if (name.starts_with("workqueue")) labels["name"] = labels["controller"];
      out.Add(labels, std::invoke(value_of, statistics));
    }
  };
  const auto count = [](int64_t Statistics::* field) {
    return [field](const Statistics& statistics) { return static_cast<double>(statistics.*field); };
  };
  const auto add_count = [&](std::string_view name, std::string_view help,
                             int64_t Statistics::* field) {
    out.Begin(name, help);
    add_each(name, count(field));
  };
  const auto add_times = [&](std::string_view name, std::string_view help,
                             Histogram Statistics::* field) {
    out.Begin(name, help, "histogram");
    add_each(name, field);
  };
  out.Begin("controller_runtime_reconcile_total", "Reconciles, by their result.");
  add_each("", count(&Statistics::successes), {{"result", "success"}});
  add_each("", count(&Statistics::requeues), {{"result", "requeue_after"}});
  add_each("", count(&Statistics::errors), {{"result", "error"}});
  out.Begin("controller_runtime_max_concurrent_reconciles",
            "The limit on concurrent reconciles, which all kinds share.");
  add_each("", [](const Statistics&) { return double{Engine::kMaxConcurrentReconciles}; });
  add_count("controller_runtime_reconcile_errors_total", "Reconciles that failed.",
            &Statistics::errors);
  add_count("controller_runtime_active_workers", "Reconciles in progress.", &Statistics::running);
  add_times("controller_runtime_reconcile_time_seconds", "How long each reconcile took.",
            &Statistics::time_running);
  add_count("workqueue_depth", "Objects that wait to be reconciled.", &Statistics::queued);
  add_count("workqueue_adds_total", "Objects that were added to the queue.",
            &Statistics::additions);
  add_count("workqueue_retries_total", "Reconciles that are to be tried again.",
            &Statistics::errors);
  add_times("workqueue_queue_duration_seconds", "How long each object waited in the queue.",
            &Statistics::time_queued);
  add_times("workqueue_work_duration_seconds", "How long each reconcile took.",
            &Statistics::time_running);
}

void AddProcess(MetricsWriter& out) {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  out.Begin("process_cpu_seconds_total", "User and system time.");
  out.Add({}, static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                  (static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6));
  const Strings pages = Words(ReadFile("/proc/self/statm").value_or(""));
  if (pages.size() < 2) return;
  out.Begin("process_resident_memory_bytes", "Resident memory.");
  out.Add({}, ParseDouble(pages[1]).value_or(0) * static_cast<double>(sysconf(_SC_PAGESIZE)));
}

}  // namespace

HttpResponse RenderMetrics(const Engine* engine, const KubeBackend& backend) {
  MetricsWriter out;
  AddProcess(out);
  out.Begin("leader_election_master_status", "Whether this replica leads.");
  out.Add({{"name", kOperatorLease}}, engine != nullptr ? 1 : 0);
  out.Begin("rest_client_requests_total",
            "Requests to the API server, without those for the Lease.");
  for (const auto& [request, count] : backend.requests()) {
    const std::string code = request.second == 0 ? "<error>" : std::to_string(request.second);
    out.Add({{"method", request.first}, {"code", code}}, static_cast<double>(count));
  }
  if (engine != nullptr) AddControllers(*engine, out);
  return out.Response();
}

}  // namespace heliostat
