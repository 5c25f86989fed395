// The Linux namespaces that a pod's containers share.
#pragma once

#include <sys/types.h>

#include <string>

#include "backends/local/recipe.h"

namespace heliostat {

struct Namespaces {
  bool is_rootless() const { return uid != 0; }

  // The user's real IDs. A rootless supervisor sees itself as root, but its containers do not.
  uid_t uid = 0;
  gid_t gid = 0;
  Fd network_lease;  // The cluster's network exists while any pod holds a lease.
};

// Joins the cluster's network, enters a new mount namespace, and mounts the pod's tmpfs folders.
Result<Namespaces> EnterNamespaces(const PodRecipe& recipe);
void ReleaseMemoryFolders(const PodRecipe& recipe);

// Returns `path` followed by the system's standard program folders.
inline std::string ToolPath(const std::string& path) {
  return path + ":/usr/sbin:/usr/bin:/sbin:/bin";
}

// Moves this process into a new network namespace, attached with `address` to the network of
// `folder`. A non-root user becomes root in that network's user namespace. Keep the result open.
Result<Fd> JoinNetwork(const Path& folder, const std::string& address);

// Runs the holder, the process that keeps a cluster's network namespace alive.
Result<> HoldNetwork(const Path& folder);

// These fail with the reason if pods cannot have namespaces, or cannot make outbound connections.
Result<> CheckNamespaces();
Result<> CheckOutbound();

}  // namespace heliostat
