#pragma once

#include <map>
#include <string>

#include "api/core/object.h"
#include "backends/local/home.h"
#include "backends/local/recipe.h"

namespace heliostat {

// Adapts one pod to isolation `none`, where it shares the host's network and file system.
class LoopbackPod {
 public:
  // The port blocks of `loopback` must be set already. The arguments must outlive this object.
  LoopbackPod(const Object& pod, const Object& cluster, const PodFolder& folder,
              Loopback& loopback);

  // Creates the short symlink through which Ray's sockets and the mounts are reached.
  Result<> MakeAlias() const;

  // Replaces the mounts of `container` with symlinks, and rewrites its command, hooks, probes and
  // `own` variables to use those symlinks and the real ports.
  Result<> Adapt(ContainerRecipe& container, StringMap& own);

  // Makes Ray listen only on loopback and require `token`, unless `environment` sets another token.
  // `shims` is the first folder on the container's PATH.
  Result<> Confine(const Path& python, const Path& shims, const std::string& token,
                   StringMap& environment);

 private:
  Result<StringMap> LinkMounts(ContainerRecipe& container) const;
  StringMap AddressesIn(const StringMap& own) const;

  const Object& pod_;
  const Object& cluster_;
  const PodFolder& folder_;
  Loopback& loopback_;
  std::map<int, int> head_ports_;
};

// Returns the path of the short symlink to the files of the pod with this UID.
Path AliasOf(const std::string& pod_uid);

}  // namespace heliostat
