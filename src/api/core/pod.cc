#include "api/core/pod.h"

#include <algorithm>

#include "api/core/conditions.h"
#include "api/labels.h"
#include "base/format.h"

namespace heliostat {
namespace {

std::vector<JsonView> Concatenate(JsonView first, JsonView second) {
  std::vector<JsonView> all = first.Items();
  for (const JsonView item : second.Items()) all.push_back(item);
  return all;
}

// Returns why a container is waiting or terminated. The routine "PodInitializing" is left out.
std::string StateReason(JsonView container_status) {
  const JsonView state = container_status["state"];
  const std::string reason = state["waiting"]["reason"].Text(state["terminated"]["reason"].Text());
  return reason == "PodInitializing" ? "" : reason;
}

bool IsReadyExceptForCrashedSidecars(const Object& pod) {
  const JsonView status = pod["status"];
  const auto is_ready = [](JsonView container) { return container["ready"].IsTrue(); };
  const auto is_ignorable = [&](JsonView container) {
    return !IsNativeSidecar(pod, container["name"].Text()) || is_ready(container) ||
           container["state"]["terminated"].exists() ||
           container["lastState"]["terminated"].exists();
  };
  return FindCondition(status, "Ready")["reason"].Text() == "ContainersNotReady" &&
         is_ready(RayContainerStatus(pod)) &&
         std::ranges::all_of(status["containerStatuses"].Items(), is_ready) &&
         std::ranges::all_of(status["initContainerStatuses"].Items(), is_ignorable);
}

}  // namespace

bool IsHead(const Object& pod) { return pod.Label(label::kNodeType) == "head"; }

bool IsRunning(const Object& pod) { return pod["status"]["phase"].Text() == "Running"; }

bool IsReady(const Object& pod) {
  return IsRunning(pod) && !pod.is_deleting() &&
         (ConditionHolds(pod["status"], "Ready") || IsReadyExceptForCrashedSidecars(pod));
}

bool HasEnded(const Object& pod) {
  const std::string phase = pod["status"]["phase"].Text();
  return phase == "Succeeded" || phase == "Failed";
}

bool IsDead(const Object& pod) {
  return HasEnded(pod) || (pod["spec"]["restartPolicy"].Text() == "Never" &&
                           RayContainerStatus(pod)["state"]["terminated"].exists());
}

std::vector<JsonView> AllContainers(JsonView pod_spec) {
  return Concatenate(pod_spec["initContainers"], pod_spec["containers"]);
}

std::vector<JsonView> AllContainerStatuses(const Object& pod) {
  return Concatenate(pod["status"]["initContainerStatuses"], pod["status"]["containerStatuses"]);
}

// KubeRay sets these variables too, so this also works for pods that KubeRay created.
JsonView MainContainer(const Object& pod) {
  const JsonView containers = pod["spec"]["containers"];
  if (!containers[1].exists()) return containers[0];
  for (const char* variable : {"KUBERAY_GEN_RAY_START_CMD", "RAY_JOB_SUBMISSION_ID"}) {
    for (const JsonView container : containers.Items()) {
      if (container["env"].Find("name", variable).exists()) return container;
    }
  }
  return containers[0];
}

bool IsNativeSidecar(const Object& pod, std::string_view container) {
  return pod["spec"]["initContainers"].Find("name", container)["restartPolicy"].Text() == "Always";
}

JsonView RayContainerStatus(const Object& pod) {
  return pod["status"]["containerStatuses"].Find("name", MainContainer(pod)["name"].Text());
}

bool OutlivesPod(std::string_view volume_type) {
  static const Strings kBuiltIn = Words(
      "name configMap secret emptyDir hostPath downwardAPI projected ephemeral gitRepo image");
  return std::ranges::count(kBuiltIn, volume_type) == 0;
}

std::optional<int> ResolvePort(JsonView port, JsonView container) {
  std::optional<int64_t> number = ParseInt(port.ScalarText());
  if (!number) number = container["ports"].Find("name", port.Text())["containerPort"].Int();
  if (!number || *number < 1 || *number > 65535) return std::nullopt;
  return static_cast<int>(*number);
}

std::optional<std::string> DescribeStuckPod(const Object& pod) {
  const JsonView scheduled = FindCondition(pod["status"], "PodScheduled");
  if (scheduled["status"].Text() == "False") {
    return Format("pod {} is not scheduled: {}", pod.name(), scheduled["message"].Text());
  }
  for (const JsonView container : AllContainerStatuses(pod)) {
    const JsonView waiting = container["state"]["waiting"];
    if (waiting["message"].Text().empty() || waiting["reason"].Text() == "CrashLoopBackOff")
      continue;
    return Format("container {} of pod {} cannot start: {}", container["name"].Text(), pod.name(),
                  waiting["message"].Text());
  }
  return std::nullopt;
}

std::string PodStatusWord(const Object& pod) {
  if (pod.is_deleting()) return "Terminating";
  const JsonView status = pod["status"];
  if (status["reason"].exists()) return status["reason"].Text();
  const std::vector<JsonView> init = status["initContainerStatuses"].Items();
  for (size_t done = 0; done < init.size() && !ConditionHolds(status, "Initialized"); ++done) {
    const std::string reason = StateReason(init[done]);
    const bool is_sidecar_up =
        IsNativeSidecar(pod, init[done]["name"].Text()) && init[done]["started"].IsTrue();
    if (reason == "Completed" || is_sidecar_up) continue;
    return "Init:" + (reason.empty() ? Format("{}/{}", done, init.size()) : reason);
  }
  for (const JsonView container : status["containerStatuses"].Items()) {
    std::string reason = StateReason(container);
    if (!reason.empty() && (reason != "Completed" || HasEnded(pod))) return reason;
  }
  return status["phase"].Text("Pending");
}

}  // namespace heliostat
