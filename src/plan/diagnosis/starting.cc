// Rules about pods that are scheduled but not yet Ready.
#include <algorithm>

#include "api/core/conditions.h"
#include "api/core/pod.h"
#include "api/labels.h"
#include "plan/diagnosis/rules.h"

namespace heliostat {
namespace {

// The kubelet retries mounts, network set-up and image pulls, and usually succeeds in this time.
constexpr Duration kRetryGrace = 30s;

// Strips the prefixes that change as the kubelet alternates between pulling and backing off.
std::string PullError(std::string_view message) {
  if (message.starts_with("Back-off pulling") || message.starts_with("Failed to pull image"))
    message = Cut(message, "\": ").after;
  if (message.starts_with("ErrImagePull: ")) message = Cut(message, ": ").after;
  if (message.starts_with("rpc error: ")) message = Cut(message, "desc = ").after;
  return std::string(message);
}

Trouble ExplainPull(Evidence& evidence, const Object& pod, JsonView status) {
  const JsonView waiting = status["state"]["waiting"];
  const std::string reason = waiting["reason"].Text();
  std::string error = PullError(waiting["message"].Text());
  if (error.empty()) error = PullError(evidence.EventOf(pod, "Failed"));
  const std::string image = status["image"].Text("of container " + status["name"].Text());
  if (error.contains("no match for platform") || error.contains("no matching manifest for") ||
      error.contains("no image found in manifest list for architecture") ||
      error.contains("no image found in image index for architecture")) {
    Trouble found = WrongArchitecture(
        evidence, pod.name(),
        Format("has the image {}, which is not built for its node's processor", image), error);
    found.is_permanent = found.is_permanent && evidence.HasElapsed(pod.created(), kRetryGrace);
    return found;
  }
  std::string remedy =
      "Check the image's name and tag, imagePullSecrets, and network access to the registry";
  if (reason == "InvalidImageName") remedy = "Correct its name";
  if (reason == "ErrImageNeverPull")
    remedy = "Load the image onto the node, or change imagePullPolicy";
  return {{cause::kImagePull, pod.name(),
           Format("Pod {} cannot pull the image {}", pod.name(), image), remedy, error},
          reason == "InvalidImageName"};
}

Trouble CannotStart(const Object& pod, std::string quote) {
  return {{cause::kUnknown, pod.name(), Format("Pod {} cannot start", pod.name()), "",
           std::move(quote)}};
}

// Until a pod's volumes and network are set up, errors appear only in its events.
RuleResult ExplainByEvents(Evidence& evidence, const Object& pod, JsonView pod_spec) {
  const bool mounts_objects = std::ranges::any_of(pod_spec["volumes"].Items(), [](JsonView volume) {
    return volume["configMap"].exists() || volume["secret"].exists() ||
           volume["projected"].exists();
  });
  const Time scheduled =
      FindCondition(pod["status"], "PodScheduled")["lastTransitionTime"].Timestamp().value_or(
          pod.created());
  if (!evidence.HasElapsed(scheduled, mounts_objects ? kSettleTime + 1s : kRetryGrace))
    return std::nullopt;
  // The kubelet pulls images last, so by then any volume or network error is stale.
  if (!evidence.EventOf(pod, "Pulling").empty()) return std::nullopt;
  for (const char* reason : {"FailedCreatePodSandBox", "FailedAttachVolume", "FailedMount"}) {
    std::string message = evidence.EventOf(pod, reason);
    if (message.empty()) continue;
    if (RuleResult found = MissingObject(pod.name(), message)) return found;
    if (evidence.HasElapsed(scheduled, kRetryGrace)) return CannotStart(pod, std::move(message));
  }
  return std::nullopt;
}

std::optional<Time> RunningSince(JsonView container_status) {
  return container_status["state"]["running"]["startedAt"].Timestamp();
}

RuleResult ExplainDisconnectedWorker(Evidence& evidence, const Object& pod) {
  // DNS may cache for 30 s that the head's name did not resolve.
  constexpr Duration kDnsCacheTime = 35s;
  const Object& head = evidence.context.head;
  const JsonView waiter = pod["status"]["initContainerStatuses"].Find("name", "wait-gcs-ready");
  const std::optional<Time> waiting = RunningSince(waiter);
  const std::optional<Time> since = waiting ? waiting : RunningSince(RayContainerStatus(pod));
  if (IsHead(pod) || !IsReady(head) || !since) return std::nullopt;
  const Time head_ready =
      FindCondition(head["status"], "Ready")["lastTransitionTime"].Timestamp().value_or(
          RunningSince(RayContainerStatus(head)).value_or(*since));
  if (!evidence.HasElapsed(std::max(*since, head_ready), kDnsCacheTime)) return std::nullopt;

  const Cluster& cluster = *evidence.context.cluster;
  std::string quote = Format("Container wait-gcs-ready still waits for {}:{}", cluster.HeadHost(),
                             cluster.GcsPort());
  if (!waiting) {
    const std::string log = evidence.LogOf(pod, RayContainerStatus(pod)["name"].Text(), false);
    const std::string line = LineWith(log, " to connect to ", 3);
    if (!line.contains("GCS")) return std::nullopt;
    // Quote only the address, because the line's timestamps change with each retry.
    const Strings address = Words(Cut(line, " at address ").after);
    quote = "Failed to connect to GCS" + (address.empty() ? "" : " at address " + address.front());
  }
  return Trouble{{cause::kHeadUnreachable, pod.name(),
                  Format("Pod {} cannot reach the head, although the head is ready", pod.name()),
                  "Check network policies, DNS, and any address or port in rayStartParams",
                  std::move(quote)}};
}

// The kubelet starts no later container until a native sidecar has come up once.
RuleResult ExplainCrashingSidecar(Evidence& evidence, const Object& pod) {
  if (IsRunning(pod)) return std::nullopt;
  for (const JsonView status : pod["status"]["initContainerStatuses"].Items()) {
    const auto death = LastDeathOf(pod, status);
    if (death && IsNativeSidecar(pod, death->container))
      return Trouble{ExplainDeath(evidence, pod, pod.Label(label::kGroup), *death).diagnosis};
  }
  return std::nullopt;
}

}  // namespace

RuleResult ExplainPendingPod(Evidence& evidence, const Object& pod, JsonView pod_spec) {
  if (HasEnded(pod)) return std::nullopt;
  const JsonView scheduled = FindCondition(pod["status"], "PodScheduled");
  if (scheduled["status"].Text() == "False") return ExplainUnscheduledPod(evidence, pod, pod_spec);
  const std::vector<JsonView> statuses = AllContainerStatuses(pod);
  bool has_begun = false;
  for (const JsonView status : statuses) {
    const JsonView waiting = status["state"]["waiting"];
    const std::string reason = waiting["reason"].Text();
    has_begun |= reason != "ContainerCreating" && reason != "PodInitializing";
    if (reason.contains("Image") || reason == "RegistryUnavailable")
      return ExplainPull(evidence, pod, status);
    if (!reason.starts_with("CreateContainer")) continue;
    const std::string message = waiting["message"].Text();
    if (!evidence.HasElapsed(pod.created(), kSettleTime)) return std::nullopt;
    return MissingObject(pod.name(), message).value_or(CannotStart(pod, message));
  }
  if (!statuses.empty()) return has_begun ? std::nullopt : ExplainByEvents(evidence, pod, pod_spec);
  if (!scheduled.exists()) {
    if (RuleResult found = ExplainWaitingGang(evidence, pod, "")) return found;
  }
  const std::string scheduler = pod_spec["schedulerName"].Text();
  if (scheduled.exists() || scheduler.empty() || !evidence.context.settings.can.scheduling ||
      !evidence.HasElapsed(pod.created(), kRetryGrace)) {
    return std::nullopt;
  }
  return Trouble{{cause::kUnschedulable, pod.name(),
                  Format("Pod {} is not scheduled, and no scheduler has said why", pod.name()),
                  Format("Check that the scheduler \"{}\" is running", scheduler), ""}};
}

RuleResult ExplainUnreadyPod(Evidence& evidence, const Object& pod) {
  if (RuleResult found = ExplainDisconnectedWorker(evidence, pod)) return found;
  if (RuleResult found = ExplainCrashingSidecar(evidence, pod)) return found;
  if (RuleResult found = ExplainFailingProbe(evidence, pod)) return found;
  return ExplainHeldUpPod(evidence, pod);
}

}  // namespace heliostat
