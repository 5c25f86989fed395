#include "api/service/status.h"
#include "client/objects.h"
#include "client/services.h"
#include "ray/job_log.h"
#include "ray/serve.h"
#include "store/ray_access.h"

namespace heliostat {
namespace {

// Each stream that is followed costs a request every second.
constexpr size_t kMostFollowedStreams = 60;
constexpr int kAgentPort = 52365;

// Streams the logs of the replicas on one cluster.
class ClusterLogs {
 public:
  ClusterLogs(Target& target, const RayAccess& ray, const OutputSink& sink)
      : target_(target),
        endpoint_(ray.dashboard),
        dashboard_(target.Reach(endpoint_)),
        client_(target.loop(), *dashboard_),
        sink_(sink) {
    if (!ray.token.empty()) client_.UseToken(ray.token);
  }

  const Endpoint& endpoint() const { return endpoint_; }
  bool has_reader() const { return has_reader_; }

  // Starts on the replicas that are new, and reads the rest from those that have gone.
  Async<> Update(Key cluster, bool follow) {
    CO_TRY_ASSIGN(const Json details, co_await client_.DescribeServe());
    std::set<std::string> current;
    for (const auto& [application, fields] : JsonView(details)["applications"].Fields()) {
      for (const auto& [deployment, own] : fields["deployments"].Fields()) {
        for (const JsonView replica : own["replicas"].Items()) {
          for (const std::string& file : ReplicaLogNames(replica)) {
            current.insert(file);
            if (streams_.contains(file) || (follow && !HasRoom())) continue;
            co_await Begin(
                cluster, file, replica,
                Format("({}.{} {}) ", application, deployment, replica["replica_id"].Text()));
            if (!follow) CO_TRY(co_await streams_.at(file).log->Finish());
          }
        }
      }
    }
    for (auto stream = streams_.begin(); stream != streams_.end();) {
      if (current.contains(stream->first)) {
        ++stream;
      } else {
        std::ignore = co_await stream->second.log->Finish();
        stream = streams_.erase(stream);
      }
    }
    co_return {};
  }

 private:
  struct ReplicaStream {
    LineSplitter lines;
    std::optional<JobLog> log;
  };

  bool HasRoom() {
    if (streams_.size() < kMostFollowedStreams) return true;
    if (!std::exchange(has_said_limit_, true))
      target_.listener().Notice("following only {} replicas of each cluster",
                                kMostFollowedStreams / 2);
    return false;
  }

  Task<> Begin(Key cluster, std::string file, JsonView replica, std::string prefix) {
    const Objects pods = (co_await target_.PodsOf(cluster)).value_or(Objects());
    const std::optional<Endpoint> agent =
        AgentEndpoint(pods, Format("{}:{}", replica["node_ip"].Text(), kAgentPort));
    ReplicaStream& stream = streams_[file];
    const auto print = [this, prefix = std::move(prefix)](std::string_view line) -> Result<> {
      // Ray writes lines such as ":actor_name:x" for its own log monitor.
      const bool is_marker = line.starts_with(":job_id:") || line.starts_with(":actor_name:") ||
                             line.starts_with(":task_name:");
      if (!is_marker) has_reader_ = has_reader_ && sink_(Format("{}{}\n", prefix, line));
      return {};
    };
    stream.log.emplace(target_.loop(), client_, file, [&stream, print](std::string_view bytes) {
      return stream.lines.Feed(bytes, print);
    });
    stream.log->Follow(replica["node_id"].Text(), agent ? target_.Reach(*agent) : nullptr);
  }

  Target& target_;
  Endpoint endpoint_;
  std::unique_ptr<Http> dashboard_;
  JobsClient client_;
  const OutputSink& sink_;
  bool has_reader_ = true;
  bool has_said_limit_ = false;
  std::map<std::string, ReplicaStream> streams_;  // By file.
};

Async<> UpdateClusterLogs(Target& target, Key cluster, bool follow, const OutputSink& sink,
                          std::optional<ClusterLogs>& logs) {
  CO_TRY_ASSIGN(const Object object, co_await target.store().Get(Kind::kRayCluster, cluster));
  CO_TRY_ASSIGN(const RayAccess ray, co_await FindRay(target, object));
  if (!logs || logs->endpoint() != ray.dashboard) logs.emplace(target, ray, sink);
  co_return co_await logs->Update(cluster, follow);
}

}  // namespace

Async<> ReadReplicaLogs(Target& target, Object service, bool follow, OutputSink sink) {
  std::map<std::string, std::optional<ClusterLogs>> clusters;
  for (Object latest = service;;) {
    for (const std::string& name : {ActiveClusterOf(latest), PendingClusterOf(latest)}) {
      if (!name.empty()) clusters[name];
    }
    if (clusters.empty() && !follow)
      co_return Fail(Code::kNotFound, "service {} has no cluster; it is {}", service.name(),
                     ServiceStateOf(service));
    // A replaced cluster is followed until it has gone, since it still finishes requests.
    std::set<std::string> gone;
    for (auto& [name, logs] : clusters) {
      const Result<> updated =
          co_await UpdateClusterLogs(target, {service.ns(), name}, follow, sink, logs);
      if (logs && !logs->has_reader()) co_return {};
      if (FailedWith(updated, Code::kNotFound)) gone.insert(name);
      if (FailedWith(updated, Code::kDenied) ||
          (!follow && (clusters.size() == 1 || name == ActiveClusterOf(service))))
        CO_TRY(updated);
    }
    if (!follow) co_return {};
    std::erase_if(clusters, [&](const auto& entry) { return gone.contains(entry.first); });
    co_await target.loop().Sleep(2s);
    const Result<Object> found = co_await target.store().Get(Kind::kRayService, service.key());
    if (FailedWith(found, Code::kNotFound) || (found && found->uid() != service.uid()))
      co_return {};
    latest = found.value_or(latest);
  }
}

}  // namespace heliostat
