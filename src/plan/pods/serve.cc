#include "plan/pods/serve.h"

#include "api/labels.h"
#include "api/service/serve_config.h"
#include "base/json/text.h"
#include "plan/pods/container.h"

namespace heliostat {
namespace {

// A worker is ready while its raylet is healthy. Once it has had a Serve proxy, that must be
// healthy too, so the kubelet takes the pod out of the Service even while no operator runs.
constexpr std::string_view kWorkerProbe =
    R"(ok() ( exec 3<>"/dev/tcp/127.0.0.1/$1" && printf 'GET %s HTTP/1.0\r\n\r\n' "$2" >&3 && read -r _ code _ <&3 && [ "$code" = 200 ] ) 2>/dev/null
ok "$0" /api/local_raylet_healthz || { echo "The raylet is not healthy"; exit 1; }
seen=/dev/shm/heliostat-had-serve-proxy
if ok "$1" /-/healthz; then : 2>/dev/null >"$seen" || true
elif [ -e "$seen" ]; then echo "The Serve proxy is not healthy, or the node has no replica left"; exit 1
fi)";

}  // namespace

bool ServesRayService(const Cluster& cluster) {
  return cluster.object.Label(label::kOriginKind) == NameOf(Kind::kRayService);
}

void PrepareForServe(const Cluster& cluster, const GroupSpec& group, int64_t agent_port, Json& pod,
                     Json& ray_container) {
  // The service's planner sets the label to true once the pod has a healthy proxy.
  At(pod, {"metadata", "labels", label::kServe}) = "false";
  // With these, Serve goes on serving while the GCS is away, instead of waiting for it.
  AddDefaultVariable(ray_container, Variable("RAY_timeout_ms_task_wait_for_death_info", "0"));
  AddDefaultVariable(ray_container, Variable("RAY_gcs_server_request_timeout_seconds", "5"));
  AddDefaultVariable(ray_container, Variable("RAY_SERVE_KV_TIMEOUT_S", "5"));

  const Json options =
      ParseJson(cluster.object.Annotation(annotation::kProxyOptions)).value_or(Json());
  if (group.is_head || !cluster.settings.inject_probes || !HasProxiesOnWorkers(options) ||
      cluster.object.Annotation(annotation::kIsolation) == "none" ||
      JsonView(ray_container)["readinessProbe"].exists())
    return;
  Json& probe = At(ray_container, {"readinessProbe"}) =
      JsonObject{{"periodSeconds", 2}, {"timeoutSeconds", 5}, {"failureThreshold", 2}};
  At(probe, {"exec", "command"}) =
      ToJson(Strings{"bash", "-c", std::string(kWorkerProbe), std::to_string(agent_port),
                     std::to_string(ProxyPortOf(options))});
}

}  // namespace heliostat
