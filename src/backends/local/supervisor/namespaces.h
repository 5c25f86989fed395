// The Linux namespaces that a pod's containers share.
#pragma once

#include <sys/types.h>

#include <string>

#include "backends/local/recipe.h"

namespace heliostat {

struct Namespaces {
  bool is_rootless() const { return uid != 0; }

  // The user's own. A rootless supervisor sees itself as root, and its containers do not.
  uid_t uid = 0;
  gid_t gid = 0;
  Fd network_lease;  // The cluster's network lasts while any pod holds one.
};

// Moves this process into a network of the pod's own, joined to its cluster's, and mounts its
// memory folders.
Result<Namespaces> EnterNamespaces(const PodRecipe& recipe);
void ReleaseMemoryFolders(const PodRecipe& recipe);

// `path`, and then the folders where the system's tools are.
inline std::string ToolPath(const std::string& path) {
  return path + ":/usr/sbin:/usr/bin:/sbin:/bin";
}

// Moves this process into a new network namespace, attached with `address` to the network whose
// folder is given. An ordinary user also becomes root in the network's user namespace.
// The result must be kept open.
Result<Fd> JoinNetwork(const Path& folder, const std::string& address);

// The body of the process that holds a cluster's network.
Result<> HoldNetwork(const Path& folder);

// These fail, with the reason, if pods can have no namespaces, or could reach nothing but each
// other.
Result<> CheckNamespaces();
Result<> CheckOutbound();

}  // namespace heliostat
