#pragma once

#include <memory>
#include <optional>
#include <string>

#include "backends/kube/api_connection.h"
#include "backends/kube/kubeconfig.h"
#include "backends/kube/rest_store.h"
#include "base/async/task_group.h"
#include "cli/subcommand.h"
#include "plan/settings.h"

namespace heliostat {

struct ClusterFlags {
  void Declare(Flags& flags);
  bool names_cluster() const { return !context.empty() || !kubeconfig.empty(); }
  Result<ClusterAccess> Load() const;

  std::string context = GetEnv("HELIOSTAT_CONTEXT");
  std::string kubeconfig;
};

// Fails outside a pod.
Result<ClusterAccess> LoadOwnCluster();

struct TargetFlags {
  void Declare(Flags& flags);

  ClusterFlags cluster;
  std::string ns;
};

// Where a command is aimed.
class Target {
 public:
  // Nothing is started or contacted until it is used.
  static Result<std::unique_ptr<Target>> Open(IoLoop& loop, const TargetFlags& flags);

  // The cluster that this pod runs in.
  static Result<std::unique_ptr<Target>> OpenInCluster(IoLoop& loop);

  // `local_folder` is where local mode keeps its state, and is empty for Kubernetes.
  Target(IoLoop& loop, ApiServer server, std::string ns, Settings settings, Path local_folder)
      : loop_(loop),
        ns_(std::move(ns)),
        settings_(std::move(settings)),
        local_folder_(std::move(local_folder)),
        connection_(loop, std::move(server)),
        store_(connection_) {}

  IoLoop& loop() const { return loop_; }
  const std::string& ns() const { return ns_; }
  const Settings& settings() const { return settings_; }
  bool is_local() const { return !local_folder_.empty(); }
  ApiConnection& connection() { return connection_; }
  RestStore& store() { return store_; }

  // Says so, once, if the disk under local mode's folder is full.
  void SayIfDiskIsFull();

  Async<Object> Get(Kind kind, const std::string& name) { return store_.Get(kind, {ns_, name}); }
  Async<Objects> PodsOf(const Key& cluster);
  // Says so if, some seconds from now, no operator has acted on the request that left the object as
  // `requested`. Run it beside the wait for that request's effect.
  Task<> SayIfIgnored(Kind kind, Object requested);
  // These return once the object has gone, and once the cluster has no pod.
  Async<> AwaitGone(Kind kind, Object object);
  Async<> AwaitNoPods(Key cluster);

 private:
  IoLoop& loop_;
  std::string ns_;
  Settings settings_;
  Path local_folder_;
  bool said_disk_is_full_ = false;
  ApiConnection connection_;
  RestStore store_;
};

using TargetPtr = std::unique_ptr<Target>;

}  // namespace heliostat
