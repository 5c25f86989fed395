#pragma once

#include <memory>
#include <optional>
#include <string>

#include "cli/subcommand.h"
#include "kube/api_connection.h"
#include "kube/kubeconfig.h"
#include "kube/rest_store.h"
#include "plan/settings.h"

namespace heliostat {

struct ClusterFlags {
  void Declare(Flags& flags);
  bool names_cluster() const { return !context.empty() || !kubeconfig.empty(); }
  Result<ClusterAccess> Load() const;

  std::string context = GetEnv("HELIOSTAT_CONTEXT");
  std::string kubeconfig;
};

struct TargetFlags {
  void Declare(Flags& flags);

  ClusterFlags cluster;
  std::string space;
};

// Where a command is aimed.
class Target {
 public:
  // Nothing is started or contacted until it is used.
  static Result<std::unique_ptr<Target>> Open(IoLoop& loop, const TargetFlags& flags);

  Target(IoLoop& loop, ApiServer server, std::string space, Settings settings, bool is_local)
      : loop_(loop),
        space_(std::move(space)),
        settings_(std::move(settings)),
        is_local_(is_local),
        connection_(loop, std::move(server)),
        store_(loop, connection_) {}

  IoLoop& loop() const { return loop_; }
  const std::string& space() const { return space_; }
  const Settings& settings() const { return settings_; }
  bool is_local() const { return is_local_; }
  ApiConnection& connection() { return connection_; }
  RestStore& store() { return store_; }

  Async<Object> Get(Kind kind, const std::string& name) { return store_.Get(kind, {space_, name}); }
  Async<Objects> PodsOf(const Key& cluster);
  // These return once the object has gone, and once the cluster has no pod.
  Async<> AwaitGone(Kind kind, Object object);
  Async<> AwaitNoPods(Key cluster);

 private:
  IoLoop& loop_;
  std::string space_;
  Settings settings_;
  bool is_local_;
  ApiConnection connection_;
  RestStore store_;
};

using TargetPtr = std::unique_ptr<Target>;

}  // namespace heliostat
