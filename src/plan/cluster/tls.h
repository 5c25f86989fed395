// Mutual TLS between Ray's processes. Ray dials pods by IP address, which is not known until a pod
// starts. So an init container makes each pod's key and signs its certificate, and no other
// container sees the key of the cluster's certificate authority (CA).
#pragma once

#include <vector>

#include "plan/cluster/cluster.h"
#include "plan/plan.h"

namespace heliostat {

// Returns the creations of the CA's Secret, and of two Secrets with certificates for clients.
std::vector<Action> TlsObjects(const Cluster& cluster);

// Adds the init container that signs the pod's certificate, and gives that to Ray's containers.
void AddMutualTls(const Cluster& cluster, const GroupSpec& group, Json& pod_spec);

// Records when the first certificate of `pods` expires, and warns each day as that time nears. It
// also warns of a pod that has no certificate from the present CA.
void CheckCertificates(const Cluster& cluster, const Objects& pods, const World& world, Plan& plan);

}  // namespace heliostat
