#pragma once

#include <set>
#include <string>

#include "backends/local/rest_api.h"

namespace heliostat {

// Serves each autoscaling head, on that pod's own loopback address, the few routes that Ray's
// autoscaler needs, for its own cluster alone.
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
  std::set<std::string> served_heads_;  // By uid.
  TaskGroup tasks_;
};

// Whether the autoscaler of `cluster` may make `request`. A list is narrowed to the cluster's pods.
Result<> ConfineToCluster(HttpRequest& request, const Key& cluster, const LocalStore& store);

}  // namespace heliostat
