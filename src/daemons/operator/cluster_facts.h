#pragma once

#include <string>

#include "backends/kube/api_connection.h"
#include "daemons/operator/options.h"

namespace heliostat {

// What the operator learns about its Kubernetes when it starts.
struct ClusterFacts {
  static Async<ClusterFacts> Discover(ApiConnection& connection, std::string own_ns);

  // Adapts the settings to these facts, and adds a notice for each that cannot work here.
  void ApplyTo(OperatorOptions& options) const;

  std::string own_ns;
  bool has_routes = false;
  bool restarts_containers = false;  // A container may have a restartPolicy of its own.
};

}  // namespace heliostat
