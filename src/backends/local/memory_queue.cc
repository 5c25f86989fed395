#include "backends/local/memory_queue.h"

#include "api/cluster/spec.h"
#include "api/core/conditions.h"
#include "api/labels.h"
#include "base/format.h"
#include "base/quantity.h"

namespace heliostat {
namespace {

// Ray's own processes, with a driver on the head and a task or two on each worker.
constexpr int64_t kHeadBytes = int64_t{1024} << 20U;
constexpr int64_t kWorkerBytes = int64_t{384} << 20U;

// The estimate ignores the cluster's resource requests.
int64_t LikelyMemory(const Object& cluster) {
  return kHeadBytes + (ClusterSpec::Read(cluster["spec"], {}).DesiredWorkerPods() * kWorkerBytes);
}

std::string Describe(const Object& cluster) {
  const std::string job = cluster.Label(label::kOriginName);
  return job.empty() ? "cluster " + cluster.name() : "job " + job;
}

// Only what the autoscaler adds can wait: the rest of a cluster is of no use in part.
std::optional<std::string> ReasonNotToGrow(const Tenant& tenant, const MemorySupply& memory) {
  const bool is_extra = tenant.cluster["spec"]["enableInTreeAutoscaling"].IsTrue() &&
                        ConditionHolds(tenant.cluster["status"], condition::kProvisioned) &&
                        tenant.started_pods > 1;
  if (!is_extra || memory.available.value_or(INT64_MAX) >= (tenant.unready_pods + 2) * kWorkerBytes)
    return std::nullopt;
  return "this machine has no memory for another worker; lower maxReplicas, or close other "
         "programs";
}

}  // namespace

std::optional<std::string> ReasonToWait(const std::vector<Tenant>& tenants, size_t index,
                                        const MemorySupply& memory) {
  if (tenants[index].started_pods > 0) return ReasonNotToGrow(tenants[index], memory);

  int64_t unpromised = memory.limit;
  int64_t unused = memory.available.value_or(memory.limit);
  Strings running;
  for (size_t other = 0; other < tenants.size(); ++other) {
    const Tenant& tenant = tenants[other];
    if (tenant.started_pods == 0) {
      if (other < index)
        return Format("it waits its turn for memory, behind {}", Describe(tenant.cluster));
      continue;
    }
    running.push_back(Describe(tenant.cluster));
    unpromised -= LikelyMemory(tenant.cluster);
    if (!ConditionHolds(tenant.cluster["status"], condition::kProvisioned))
      unused -= LikelyMemory(tenant.cluster);
  }
  const int64_t needed = LikelyMemory(tenants[index].cluster);
  if (running.empty() || needed <= std::min(unpromised, unused)) return std::nullopt;
  return Format(
      "it waits its turn for memory, since it is likely to use {} beside {}. End one of those, or "
      "{}",
      FormatBytes(needed), Join(running, ", "),
      needed > unpromised ? "raise `memory` in the config file" : "close other programs");
}

}  // namespace heliostat
