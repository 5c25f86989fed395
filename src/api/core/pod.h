#pragma once

#include <optional>
#include <string>
#include <vector>

#include "api/core/object.h"

namespace heliostat {

bool IsHead(const Object& pod);
bool IsRunning(const Object& pod);
// Whether the pod is Running, Ready and not terminating. A crashed native sidecar is ignored.
bool IsReady(const Object& pod);
// Whether the pod's phase is Succeeded or Failed.
bool HasEnded(const Object& pod);
// Whether the Ray container has exited and will not be restarted, even if sidecars still run.
bool IsDead(const Object& pod);

// Both functions list the init containers first.
std::vector<JsonView> AllContainers(JsonView pod_spec);
std::vector<JsonView> AllContainerStatuses(const Object& pod);
// Returns the container that runs Ray, or the submitter in a submitter pod. That container is first
// in the pod template, but a webhook may have inserted others before it.
JsonView MainContainer(const Object& pod);
// Whether `container` is an init container with `restartPolicy: Always`.
bool IsNativeSidecar(const Object& pod, std::string_view container);
JsonView RayContainerStatus(const Object& pod);

// Whether a volume of this type, such as "nfs", needs a driver and keeps its files after the pod.
bool OutlivesPod(std::string_view volume_type);

// Resolves a port number, or the name of a port that `container` declares.
std::optional<int> ResolvePort(JsonView port, JsonView container);

// Says why the pod is not scheduled, or why one of its containers cannot start.
std::optional<std::string> DescribeStuckPod(const Object& pod);

// Returns the STATUS column of `kubectl get pods`.
std::string PodStatusWord(const Object& pod);

}  // namespace heliostat
