// A pod with every reference resolved: all that its supervisor needs to know.
#pragma once

#include <sys/types.h>

#include <map>
#include <string>
#include <vector>

#include "backends/local/isolation.h"
#include "base/json/json.h"
#include "base/os/files.h"

namespace heliostat {

struct Mount {
  Path source;
  Path target;
  bool read_only = false;
};

struct ContainerRecipe {
  std::string name;
  Strings argv;
  StringMap environment;
  Path directory;
  std::vector<Mount> mounts;
  Json spec;  // For its ports, probes, hooks and policies.
};

// What a pod with no isolation has in place of an address and mounts of its own.
struct Loopback {
  // The port that stands in for one of the manifest's.
  int Port(int declared) const;

  int own_ports = 0;  // The first of a block.
  int cluster_ports = 0;
  std::map<int, int> ports;
  Path alias;              // A short link to the pod's files.
  StringMap replacements;  // For the Ray container: see Translate.
  std::string token;
};

struct PodRecipe {
  static Result<PodRecipe> Load(const Path& path);
  Result<> Save(const Path& path) const;

  std::string hostname;
  std::string address;
  Path network;       // The folder of the cluster's network.
  Path mount_points;  // Where to note those made on the host.
  std::string restart_policy;
  Seconds grace{};
  mode_t umask = 022;
  Isolation isolation = Isolation::kNamespaces;
  Loopback loopback;
  Strings gpus;
  Strings memory_folders;
  std::vector<ContainerRecipe> init_containers;
  std::vector<ContainerRecipe> containers;
};

}  // namespace heliostat
