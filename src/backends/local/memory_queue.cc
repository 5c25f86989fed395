#include "backends/local/memory_queue.h"

#include "api/cluster/spec.h"
#include "api/core/conditions.h"
#include "api/labels.h"
#include "base/format.h"
#include "base/quantity.h"

namespace heliostat {
namespace {

// These estimates cover Ray's processes, a driver on the head and a task or two on each worker.
constexpr int64_t kHeadBytes = int64_t{1024} << 20U;
constexpr int64_t kWorkerBytes = int64_t{384} << 20U;

// The estimate ignores the cluster's resource requests.
int64_t EstimateMemory(const Object& cluster) {
  return kHeadBytes + (ClusterSpec::Read(cluster["spec"], {}).DesiredWorkerPods() * kWorkerBytes);
}

std::string Describe(const Object& cluster) {
  const std::string job = cluster.Label(label::kOriginName);
  return job.empty() ? "cluster " + cluster.name() : "job " + job;
}

// Only workers added by the autoscaler are queued, because a partly started cluster is useless.
std::optional<std::string> ReasonNotToGrow(const ClusterUsage& usage, const MachineMemory& memory) {
  const bool is_extra = usage.cluster["spec"]["enableInTreeAutoscaling"].IsTrue() &&
                        ConditionHolds(usage.cluster["status"], condition::kProvisioned) &&
                        usage.started_pods > 1;
  if (!is_extra || memory.available.value_or(INT64_MAX) >= (usage.unready_pods + 2) * kWorkerBytes)
    return std::nullopt;
  return "this machine has no memory for another worker; lower maxReplicas, or close other "
         "programs";
}

}  // namespace

std::optional<std::string> ReasonToWait(const std::vector<ClusterUsage>& clusters, size_t index,
                                        const MachineMemory& memory) {
  if (clusters[index].started_pods > 0) return ReasonNotToGrow(clusters[index], memory);

  int64_t unreserved = memory.limit;
  int64_t unused = memory.available.value_or(memory.limit);
  Strings running;
  for (size_t other = 0; other < clusters.size(); ++other) {
    const ClusterUsage& usage = clusters[other];
    if (usage.started_pods == 0) {
      if (other < index)
        return Format("the cluster is queued for memory behind {}", Describe(usage.cluster));
      continue;
    }
    running.push_back(Describe(usage.cluster));
    unreserved -= EstimateMemory(usage.cluster);
    if (!ConditionHolds(usage.cluster["status"], condition::kProvisioned))
      unused -= EstimateMemory(usage.cluster);
  }
  const int64_t needed = EstimateMemory(clusters[index].cluster);
  if (running.empty() || needed <= std::min(unreserved, unused)) return std::nullopt;
  return Format(
      "the cluster is queued for memory, since it needs about {} in addition to what is used by "
      "{}. Stop one of those, or {}",
      FormatBytes(needed), Join(running, ", "),
      needed > unreserved ? "raise `memory` in the config file" : "close other programs");
}

}  // namespace heliostat
