#pragma once

#include <optional>
#include <string>

#include "base/json/json.h"
#include "net/http/url.h"
#include "net/tls/tls.h"

namespace heliostat {

// A kubeconfig user whose `auth-provider` is `oidc`. The user's tokens are stored in that file.
struct OidcUser {
  Path kubeconfig;
  std::string name;
};

// The address of a cluster's API server, and the credentials for it.
struct ClusterAccess {
  Url server;
  std::optional<Url> proxy;
  TlsOptions tls;
  std::string ns = "default";
  std::string authorization;  // A static Authorization header.
  Path token_file;            // This file and the next two may be rotated at any time.
  Path certificate_file;      // `tls` holds the content of this file and of `key_file`.
  Path key_file;
  Json plugin;        // The `exec` of a kubeconfig's user.
  Json cluster_info;  // Passed to the plugin if it sets `provideClusterInfo`.
  std::optional<OidcUser> oidc;
};

// Reads `file`, or else those that KUBECONFIG lists, or else ~/.kube/config, as kubectl does.
// An empty `context` means the current one.
Result<ClusterAccess> LoadKubeconfig(const std::string& file, const std::string& context,
                                     const StringMap& environment);

// Loads the pod's service account. Returns nullopt outside a pod.
std::optional<Result<ClusterAccess>> LoadInCluster(const StringMap& environment);

}  // namespace heliostat
