// Questions about a pod.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "api/core/object.h"

namespace heliostat {

bool IsHead(const Object& pod);
bool IsRunning(const Object& pod);
// Running, Ready and not on its way out. A native sidecar that has crashed does not count against
// it.
bool IsReady(const Object& pod);
// Its phase is Succeeded or Failed.
bool HasEnded(const Object& pod);
// Its Ray container has exited and will not be restarted, whatever its sidecars do.
bool IsDead(const Object& pod);

// Init containers first.
std::vector<JsonView> AllContainers(JsonView pod_spec);
std::vector<JsonView> AllContainerStatuses(const Object& pod);
// The container that runs Ray, or in a submitter's pod the submitter. It was the first of its
// template, but a webhook may have put others before it.
JsonView MainContainer(const Object& pod);
// Whether that container is an init container that runs beside the others.
bool IsNativeSidecar(const Object& pod, std::string_view container);
JsonView RayContainerStatus(const Object& pod);

// Whether a volume of this type, such as "nfs", needs a driver and keeps its files after the pod.
bool OutlivesPod(std::string_view volume_type);

// A port given as a number, or by the name that `container` declares for it.
std::optional<int> ResolvePort(JsonView port, JsonView container);

// One word, as in the STATUS column of `kubectl get pods`.
std::string PodStatusWord(const Object& pod);

}  // namespace heliostat
