#pragma once

#include <set>
#include <string>

#include "backends/local/rest_api.h"

namespace heliostat {

// Serves Ray's autoscaler the few Kubernetes API routes that it needs, limited to its own cluster.
// Each autoscaling head pod gets a server on the pod's loopback address.
class AutoscalerGate {
 public:
  AutoscalerGate(IoLoop& loop, LocalBackend& backend, RestApi& api);

 private:
  Task<> WatchPods();
  Task<> ServeWithRetries(Object head);
  Async<> Serve(const Object& head);
  bool IsLive(const Object& pod) const;

  IoLoop& loop_;
  LocalBackend& backend_;
  RestApi& api_;
  std::set<std::string> served_heads_;  // The UIDs of the head pods.
  TaskGroup tasks_;
};

// Fails unless the autoscaler of `cluster` may make `request`. Narrows a list to that cluster.
Result<> ConfineToCluster(HttpRequest& request, const Key& cluster, const LocalStore& store);

}  // namespace heliostat
