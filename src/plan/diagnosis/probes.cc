// The rule about a pod in which Ray has started, and whose own readiness probe does not pass.
#include <algorithm>

#include "api/core/pod.h"
#include "api/labels.h"
#include "base/json/text.h"
#include "plan/cluster/ray_nodes.h"
#include "plan/diagnosis/rules.h"

namespace heliostat {
namespace {

std::string DescribeProbe(JsonView probe) {
  if (const JsonView get = probe["httpGet"]; get.exists())
    return Format("GET {} on port {}", get["path"].Text("/"), get["port"].ScalarText());
  if (probe["exec"].exists())
    return "the command " + ShellJoin(probe["exec"]["command"].TextItems());
  return "port " + probe[probe["grpc"].exists() ? "grpc" : "tcpSocket"]["port"].ScalarText();
}

}  // namespace

RuleResult ExplainFailingProbe(Evidence& evidence, const Object& pod) {
  const JobContext& context = evidence.context;
  const JsonView container = evidence.PodSpecOf(pod.Label(label::kGroup))["containers"][0];
  const JsonView probe = container["readinessProbe"];
  const JsonView status = RayContainerStatus(pod);
  const std::optional<Time> since = status["state"]["running"]["startedAt"].Timestamp();
  // A service's pods rightly wait for its applications.
  if (!probe.exists() || !since || status["ready"].IsTrue() || container["startupProbe"].exists() ||
      context.cluster->object.controller().Is(Kind::kRayService)) {
    return std::nullopt;
  }
  const Time first_try = *since + Seconds(probe["initialDelaySeconds"].Int().value_or(0));
  if (!evidence.HasElapsed(first_try, kSettleTime)) return std::nullopt;
  const JsonView nodes = evidence.AskRay(Topic::kRayNodes);
  for (const auto& [id, host] : PodsByRayNode(nodes, context.pods)) {
    if (host.uid() != pod.uid()) continue;
    const Time joined = nodes.Find("id", id)["since"].Timestamp().value_or(first_try);
    // Ray's agent, which answers its health checks, may take much longer than its node to start.
    const std::string text = WriteJson(probe.json());
    const Duration margin =
        text.contains("raylet") || text.contains("52365") || text.contains("health-check") ? 1min
                                                                                           : 5s;
    const Seconds period(probe["periodSeconds"].Int().value_or(10));
    const Seconds needed = period * probe["successThreshold"].Int().value_or(1);
    if (!evidence.HasElapsed(std::max(joined, first_try), needed + margin)) return std::nullopt;
    return Trouble{{cause::kProbeFailed, pod.name(),
                    Format("Ray runs in pod {}, but its readinessProbe, {}, does not pass",
                           pod.name(), DescribeProbe(probe)),
                    "The job starts only once every pod is ready, so the probe must not depend on "
                    "the job itself. Correct the probe, or remove it to get Heliostat's own",
                    evidence.EventOf(pod, "Unhealthy")}};
  }
  return std::nullopt;
}

}  // namespace heliostat
