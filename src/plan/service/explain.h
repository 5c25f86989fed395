#pragma once

#include "plan/service/context.h"

namespace heliostat {

// How far one cluster is from serving its config.
struct ClusterProgress {
  std::string message;  // Is empty if the cluster serves it.
  std::optional<Diagnosis> diagnosis;
  bool has_failed = false;  // Only an edit can help.
};

// Also adds to the plan the lookups that a better diagnosis needs.
ClusterProgress Explain(ServiceContext& context, const ServiceCluster& cluster);

// Returns a sentence for each edit that the active cluster cannot take.
Strings DescribeIneffectiveEdits(const ServiceContext& context);

}  // namespace heliostat
