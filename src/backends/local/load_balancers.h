#pragma once

#include "backends/local/pod_host.h"

namespace heliostat {

// Gives each port of a RayService's serve Service a loopback address, which it writes to the
// Service's status as a cloud's load balancer would.
//
// Each address is served by a process of its own, so requests go on while the local service is
// away. That process reads its endpoints from a file, and exits when the file is removed.
class LoadBalancers {
 public:
  LoadBalancers(const Home& home, LocalStore& store, const PodHost& pods);

 private:
  Task<> KeepCurrent();
  // Returns the loopback port that leads to this port of `service`.
  Result<int> Balance(const Object& service, JsonView port, int stored_port, const Path& folder);
  Json EndpointsOf(const Object& service, JsonView port) const;

  Path folder_;
  LocalStore& store_;
  const PodHost& pods_;
  TaskGroup task_;
};

// Runs the process for one address, as `heliostat internal load-balancer`.
Result<> RunLoadBalancer(const Path& endpoints_file);

}  // namespace heliostat
