#pragma once

#include <string>

#include "backends/kube/api_connection.h"
#include "daemons/operator/options.h"

namespace heliostat {

// What the API server's discovery tells the operator when it starts.
struct Discovery {
  static Async<Discovery> Read(ApiConnection& connection, std::string own_ns);

  // Adapts the settings to this Kubernetes, and adds a notice for each setting that cannot work on
  // it.
  void ApplyTo(OperatorOptions& options) const;

  std::string own_ns;
  bool has_routes = false;
  bool restarts_containers = false;  // A container may have a restartPolicy of its own.
};

}  // namespace heliostat
