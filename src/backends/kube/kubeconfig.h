#pragma once

#include <optional>
#include <string>

#include "base/json/json.h"
#include "net/http/url.h"
#include "net/tls/tls.h"

namespace heliostat {

// A user of a kubeconfig whose `auth-provider` is `oidc`. Its tokens are in that file.
struct OidcUser {
  Path kubeconfig;
  std::string name;
};

// Where a cluster is, and how to prove who we are.
struct ClusterAccess {
  Url server;
  std::optional<Url> proxy;
  TlsOptions tls;
  std::string ns = "default";
  std::string authorization;  // A fixed value for the header.
  Path token_file;            // It may be replaced at any time.
  Path certificate_file;      // So may these two, which `tls` was read from.
  Path key_file;
  Json plugin;        // The `exec` of a kubeconfig's user.
  Json cluster_info;  // What that plugin is told about the cluster, if it asks.
  std::optional<OidcUser> oidc;
};

// Reads `file`, or else those that KUBECONFIG lists, or else ~/.kube/config, as kubectl does.
// An empty `context` means the current one.
Result<ClusterAccess> LoadKubeconfig(const std::string& file, const std::string& context,
                                     const StringMap& environment);

// A pod's own service account. Nothing outside a pod.
std::optional<Result<ClusterAccess>> LoadInCluster(const StringMap& environment);

}  // namespace heliostat
