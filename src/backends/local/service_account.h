// The credentials with which Ray's autoscaler reaches the service.
#pragma once

#include <string>

#include "backends/local/home.h"
#include "backends/local/recipe.h"
#include "net/tls/tls.h"

namespace heliostat {

// On the pod's own loopback address.
inline constexpr int kAccountPort = 6443;

// Gives `container` a token, and the address and certificate of a server that takes it, where a
// Kubernetes client looks for them.
Result<> AddServiceAccount(const PodFolder& folder, ContainerRecipe& container);

// The server's side of that.
struct ServiceAccount {
  // Fails with kNotFound if the pod has none.
  static Result<ServiceAccount> Load(const PodFolder& folder);

  std::string token;
  TlsIdentity identity;
};

}  // namespace heliostat
