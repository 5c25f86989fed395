// The credentials with which Ray's autoscaler reaches the service.
#pragma once

#include <string>

#include "backends/local/home.h"
#include "backends/local/recipe.h"
#include "net/tls/tls.h"

namespace heliostat {

// The autoscaler's API server listens on this port of the pod's loopback address.
inline constexpr int kAccountPort = 6443;

// Gives `container` a token and the server's address and certificate, where an in-cluster
// Kubernetes client looks for them.
Result<> AddServiceAccount(const PodFolder& folder, ContainerRecipe& container);

// The credentials that AddServiceAccount wrote, as the server needs them.
struct ServiceAccount {
  // Fails with kNotFound if the pod has no service account.
  static Result<ServiceAccount> Load(const PodFolder& folder);

  std::string token;
  TlsIdentity identity;
};

}  // namespace heliostat
