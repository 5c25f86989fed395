// Ray's token authentication.
#pragma once

#include <vector>

#include "plan/cluster/cluster.h"
#include "plan/plan.h"

namespace heliostat {

// Returns the creation of the Secret with a random token, if the cluster needs one.
std::vector<Action> TokenObjects(const Cluster& cluster);

// Returns what enableK8sTokenAuth needs: a service account that may use only this cluster, and a
// Secret with its token. The operator and the submitter send Ray that token and never their own,
// which the cluster's user could steal. The pods' service accounts may use the cluster too.
std::vector<Action> KubernetesTokenObjects(const Cluster& cluster);

// Gives a container that runs a part of Ray the cluster's token, or disables authentication in it.
// Call this after the container has its command and the user's variables.
void AddAuthVariables(const Cluster& cluster, Json& container);
// Does the same for a submitter.
void AddClientAuthVariables(const Cluster& cluster, Json& container);
// Adds the volume that AddAuthVariables mounts, if there is one.
void AddTokenVolume(const Cluster& cluster, Json& pod_spec);

// Whether Settings::default_token_auth gives this cluster a token, if it is new.
bool GetsDefaultToken(const Cluster& cluster);
// Whether any pod may run code on the cluster, since it has no token and no policy for ingress.
bool IsOpen(const Cluster& cluster);

}  // namespace heliostat
