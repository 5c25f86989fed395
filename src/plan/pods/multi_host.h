// What lets the hosts of a replica find each other, and all that GKE's TPU webhook would add.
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
// The Service that the hosts' names are under.
std::string HostSubdomain(const Cluster& cluster);
int64_t TpuChipsPerPod(const GroupSpec& group);

void AddMultiHost(const Cluster& cluster, const GroupSpec& group, const Slot& slot, Json& pod_spec);

}  // namespace heliostat
