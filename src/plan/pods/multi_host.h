// Adds the host names, variables and affinities of multi-host replicas, as GKE's TPU webhook does.
#pragma once

#include <cstdint>
#include <string>

#include "plan/cluster/cluster.h"

namespace heliostat {

inline constexpr std::string_view kTpuTopologySelector = "cloud.google.com/gke-tpu-topology";

// A worker's place in its group.
struct Slot {
  int64_t replica = 0;
  int64_t host = 0;
  std::string replica_name;  // Shared by the hosts of one replica.
};

bool InjectsMultiHost(const Cluster& cluster);
bool NeedsHostNames(const GroupSpec& group);
// Returns the pods' `subdomain`, which is the name of a headless Service.
std::string HostSubdomain(const Cluster& cluster);
int64_t TpuChipsPerPod(const GroupSpec& group);

void AddMultiHost(const Cluster& cluster, const GroupSpec& group, const Slot& slot, Json& pod_spec);

}  // namespace heliostat
