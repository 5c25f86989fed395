#pragma once

#include <list>
#include <optional>
#include <string>

#include "client/dashboard_relay.h"

namespace heliostat {

// Serves the Ray dashboards that the page has opened. Each has a loopback port of its own, because
// its scripts come from a pod, and must not run in the page's origin.
class Dashboards {
 public:
  // Returns the entry address of the cluster's dashboard.
  Async<std::string> Open(TargetPtr target, Object cluster);

 private:
  struct Opened {
    std::string cluster_uid;
    TargetPtr target;
    RayAccess ray;
    std::optional<DashboardRelay> relay;
  };

  std::list<Opened> opened_;
};

}  // namespace heliostat
