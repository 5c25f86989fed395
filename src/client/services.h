// What a user can do with a RayService.

#pragma once

#include "client/deployer.h"
#include "client/driver_output.h"

namespace heliostat {

// Checks the manifests, ships the code, and applies every object. Returns the one RayService.
Async<Deployer::Applied> ApplyService(Deployer& deployer, ManifestSet set);

// Passes each state of the service to `is_done`, and returns the first for which that is true. It
// outlasts an outage of the target, and fails with kNotFound if the service is deleted.
Async<Object> FollowService(Target& target, Object service,
                            std::function<bool(const Object&)> is_done);

// Returns the URL of the serve Service: on loopback locally, and within the cluster on Kubernetes.
Async<std::string> FindServiceUrl(Target& target, Object service);
// Returns "http", or "https" if the proxies have a certificate.
std::string ServiceScheme(const Object& service);
// Opens a connection to one of the endpoints of a service on Kubernetes.
Async<StreamPtr> ConnectToService(Target& target, Key service);

// Lists the service's revisions, the oldest first.
Async<Objects> ListRevisions(Target& target, Object service);
struct Rollback {
  Object service;
  int64_t revision = 0;
};
// Gives the service the spec of a revision: by default the last that served, apart from its own.
Async<Rollback> RollBackService(Target& target, Object service, std::optional<int64_t> revision);

struct ServeReplica {
  std::string application;
  std::string deployment;
  std::string id;
  std::string state;
};
// Asks Ray Serve for the replicas on one of a service's clusters.
Async<std::vector<ServeReplica>> ListReplicas(Target& target, Key cluster);

// Streams the output of the service's replicas, with each line's replica in front of it. With
// `follow`, the stream goes on across upgrades, until the service is deleted.
Async<> ReadReplicaLogs(Target& target, Object service, bool follow, OutputSink sink);

// What `why` says about a RayService.
struct ServiceExplanation {
  Json ToJson() const;
  // Control characters are escaped, so the text is safe for a terminal.
  std::string ToText() const;

  Object service;
  std::string url;
  Objects revisions;
};
// Leaves out the parts that the user may not read.
Task<ServiceExplanation> ExplainService(Target& target, Object service);

}  // namespace heliostat
