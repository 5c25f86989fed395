// The PersistentVolumeClaim on which the head's GCS keeps its RocksDB.
#pragma once

#include <optional>

#include "plan/cluster/prerequisites.h"

namespace heliostat {

// Names the user's claim, or else the one that the operator makes.
std::string GcsClaimName(const Cluster& cluster);

// Returns nullopt unless the operator is to make the claim.
std::optional<Action> GcsClaim(const Cluster& cluster);

// A claim that exists is never resized or replaced, so a difference from the spec is a warning.
void PlanGcsClaim(Prerequisites& needed, std::vector<Warning>& warnings);

}  // namespace heliostat
