#pragma once

#include <map>
#include <string>

#include "api/core/object.h"
#include "backends/local/home.h"
#include "backends/local/recipe.h"

namespace heliostat {

// Fits one pod to isolation `none`, where it shares the machine's addresses and files.
class LoopbackPod {
 public:
  // `loopback` has its port blocks already. The arguments must outlive this.
  LoopbackPod(const Object& pod, const Object& cluster, const PodFolder& folder,
              Loopback& loopback);

  // Makes the short link that Ray's sockets and the mapped paths go through.
  Result<> MakeAlias() const;

  // Turns `container`'s mounts into links, and has its command, its hooks, its probes and its `own`
  // variables name those and the real ports.
  Result<> Adapt(ContainerRecipe& container, StringMap& own);

  // Keeps Ray on loopback and behind `token`, unless `environment` has one of its own. `stand_in`
  // is the folder that comes first on its PATH.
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

// Where the short link to the files of the pod with this uid is.
Path AliasOf(const std::string& pod_uid);

}  // namespace heliostat
