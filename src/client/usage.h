// What a job uses now, and what it has used, beside what it asked for.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "client/objects.h"
#include "history/usage_series.h"

namespace heliostat {

// The requests and the limits of the Ray container in each pod of one group.
struct GroupResources {
  ResourceUsage requests;
  ResourceUsage limits;
  int64_t pods = 0;
};

using ResourcesByGroup = std::map<std::string, GroupResources>;

ResourcesByGroup ResourcesOfCluster(JsonView cluster_spec);

// Returns text such as "1.5" for CPUs or "2 GiB" for memory, or "" if `usage` lacks the measure.
std::string FormatMeasure(const ResourceUsage& usage, std::string_view name);

// What one attempt has used.
struct UsageReport {
  // Returns a sentence for each limit that was nearly reached, and for GPUs that were left idle.
  Strings Notes() const;
  // Returns a table of each group's peaks, with a heading.
  std::vector<Strings> Rows() const;
  // Returns the sum of all pods' requests.
  ResourceUsage TotalRequests() const;
  Json ToJson() const;

  UsageSeries series;
  ResourcesByGroup asked;
  bool is_shared = false;       // Other jobs may have run on the cluster at the same time.
  bool enforces_limits = true;  // False on the local backend.
};

// Returns nullopt if history has no sample of that attempt of `job`.
Async<std::optional<UsageReport>> ReadUsageReport(Target& target, Object job, int64_t attempt);

// Returns what each pod of a cluster uses now.
Async<std::vector<PodUsage>> ReadLiveUsage(Target& target, Object cluster);

}  // namespace heliostat
