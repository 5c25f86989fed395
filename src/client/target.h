#pragma once

#include "backends/kube/api_connection.h"
#include "backends/kube/kubeconfig.h"
#include "backends/kube/rest_store.h"
#include "base/async/task_group.h"
#include "client/listener.h"
#include "plan/settings.h"
#include "store/backend.h"

namespace heliostat {

// Chooses a Kubernetes cluster, or none for this machine.
struct KubeOptions {
  bool names_cluster() const { return in_cluster || !context.empty() || !kubeconfig.empty(); }
  Result<ClusterAccess> Load() const;
  // Returns a name for people: the context's, "Kubernetes" or "This machine".
  std::string Describe() const {
    return context.empty() ? (names_cluster() ? "Kubernetes" : "This machine") : context;
  }

  std::string context = GetEnv("HELIOSTAT_CONTEXT");
  std::string kubeconfig;
  bool in_cluster = false;  // Chooses the cluster that this pod runs in.
};

struct TargetOptions {
  KubeOptions cluster;
  std::string ns;
};

// What ArchiveLink keeps between calls, so that a program that polls proves its rights only once.
struct ArchiveSession {
  std::shared_ptr<Http> server;
  std::map<std::pair<std::string, Strings>, std::string> proofs;  // By namespace and first claim.
};

// A connection to Kubernetes or to the local service, with a default namespace.
class Target : public Backend {
 public:
  // Nothing is started or contacted until the target is used.
  static Result<std::unique_ptr<Target>> Open(IoLoop& loop, const TargetOptions& options,
                                              const Listener& listener);

  // Makes a target on Kubernetes.
  Target(IoLoop& loop, ApiServer server, std::string ns, Listener listener)
      : Target(loop, std::make_shared<ApiConnection>(loop, std::move(server)), std::move(ns),
               std::move(listener)) {}

  // Returns a target with the same connection and rights, which may outlive this one.
  std::unique_ptr<Target> In(std::string ns, Listener listener) const;

  IoLoop& loop() const { return loop_; }
  const std::string& ns() const { return ns_; }
  const Settings& settings() const { return settings_; }
  const Listener& listener() const { return listener_; }
  bool is_local() const { return !local_folder_.empty(); }
  ApiConnection& connection() { return *connection_; }
  ArchiveSession& archive_session() { return *archive_session_; }
  RestStore& store() override { return store_; }
  std::unique_ptr<Http> Reach(const Endpoint& endpoint) override {
    return connection_->Reach(endpoint);
  }
  Async<std::string> ReadLogTail(Key pod, std::string container, bool previous) override {
    return store_.ReadLogTail(std::move(pod), std::move(container), previous);
  }
  Async<> ListEvents(Key about, std::function<void(JsonView)> on_event) override {
    return store_.ListEvents(std::move(about), std::move(on_event));
  }
  Task<std::map<std::string, ResourceUsage>> MeasurePods(Objects pods) override;

  // Tells the listener, once, if the disk under local mode's folder is full.
  void ReportFullDisk();

  Async<Object> Get(Kind kind, const std::string& name) { return store_.Get(kind, {ns_, name}); }
  Async<Objects> PodsOf(const Key& cluster);
  // Calls an API route that stores no objects, such as /version. With a `body`, the call is a POST.
  Async<Json> CallApi(std::string path, Json body = nullptr);

  // Tells the listener if, some seconds from now, no operator has acted on the request that left
  // the object as `requested`. Run it beside the wait for that request's effect.
  Task<> ReportIfIgnored(Kind kind, Object requested);

  Async<> AwaitGone(Kind kind, Object object);
  Async<> AwaitNoPods(Key cluster);

 private:
  Target(IoLoop& loop, std::shared_ptr<ApiConnection> connection, std::string ns, Listener listener)
      : loop_(loop),
        ns_(std::move(ns)),
        listener_(std::move(listener)),
        connection_(std::move(connection)),
        store_(*connection_) {}

  IoLoop& loop_;
  std::string ns_;
  Listener listener_;
  Settings settings_;
  Path local_folder_;
  bool has_reported_full_disk_ = false;
  std::shared_ptr<ApiConnection> connection_;
  std::shared_ptr<ArchiveSession> archive_session_ = std::make_shared<ArchiveSession>();
  RestStore store_;
};

using TargetPtr = std::unique_ptr<Target>;

}  // namespace heliostat
