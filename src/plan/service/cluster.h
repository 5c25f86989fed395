// Builds, compares and updates the RayClusters of a RayService.

#pragma once

#include "plan/service/context.h"

namespace heliostat {

// Hashes the fields of `rayClusterConfig` that take a new cluster to change. Clusters store the
// result, so it must be the same in every release.
std::string ClusterConfigHash(JsonView config);

// Whether `cluster` can be brought to the spec in place.
bool FitsSpec(const Object& cluster, const ServiceSpec& spec);

// Returns the options with which Serve starts on `cluster`, or null if they are not known.
Json StoredProxyOptions(const Object& cluster);
bool HasProxyOptions(const Object& cluster, const ServiceSpec& spec);

// Builds the pending cluster.
Json BuildServiceCluster(const ServiceContext& context);

// Patches annotations of a cluster, unless the cluster has changed since it was read.
Action AnnotateCluster(const Object& cluster, JsonObject annotations, std::string reason);

// Whether the cluster's annotations are another operator's.
bool IsForeign(const Object& cluster);
// Gives each such cluster our annotations, and changes nothing else. Returns whether there are any.
bool AdoptClusters(ServiceContext& context);

// Applies the edits that need no new cluster, and stores the Serve config in `cluster`.
void UpdateInPlace(ServiceContext& context, const ServiceCluster& cluster);

}  // namespace heliostat
