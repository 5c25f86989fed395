#include "plan/pods/ray_defaults.h"

#include <algorithm>

#include "base/format.h"
#include "plan/pods/container.h"

namespace heliostat {
namespace {

// Before 2.55, Ray's OpenTelemetry exporter reads the environment on one thread while a new worker
// changes it on another, which now and then kills the worker. The older exporter does not.
bool MayHaveExporterRace(const Cluster& cluster, const GroupSpec& group) {
  return cluster.settings.can.images && cluster.spec.RayVersionOf(group) < RayVersion{2, 55};
}

}  // namespace

Seconds StopGraceOf(const GroupSpec& group) {
  const JsonView own = group.ray_container()["env"].Find("name", kStopWaitVariable)["value"];
  const int64_t of_pod = group.pod_spec()["terminationGracePeriodSeconds"].Int().value_or(30);
  return Seconds(std::clamp<int64_t>(ParseInt(own.Text()).value_or(of_pod), 0, INT32_MAX));
}

void AddRayDefaults(const Cluster& cluster, const GroupSpec& group, Json& container) {
  SetUnlessGiven(container, kStopWaitVariable, std::to_string(StopGraceOf(group).count()));
  if (MayHaveExporterRace(cluster, group))
    SetUnlessGiven(container, "RAY_enable_open_telemetry", "0");
}

}  // namespace heliostat
