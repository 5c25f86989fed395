#include "plan/pods/ray_defaults.h"

#include <algorithm>

#include "base/format.h"
#include "plan/pods/container.h"

namespace heliostat {
namespace {

constexpr std::string_view kAuthMode = "RAY_AUTH_MODE";

// Local pods do not run their images, so the local backend sets these defaults instead.
bool MayWantTokenByDefault(const Cluster& cluster) {
  constexpr RayVersion kFirst{2, 61};
  return cluster.settings.can.images &&
         cluster.spec.RayVersionOf(cluster.spec.head).value_or(kFirst) >= kFirst;
}

// Before 2.55, Ray's OpenTelemetry exporter reads the environment on one thread while a new worker
// changes it on another, which now and then kills the worker. The older exporter does not.
bool MayHaveExporterRace(const Cluster& cluster, const GroupSpec& group) {
  return cluster.settings.can.images && cluster.spec.RayVersionOf(group) < RayVersion{2, 55};
}

// An `env` entry would override the user's value from `envFrom`. So if the container has `envFrom`,
// the default is set in its shell script instead, or not at all if it has no script.
void SetUnlessGiven(Json& container, std::string_view name, std::string_view value,
                    std::string_view also_unless = "") {
  const JsonView view = container;
  if (view["envFrom"].Items().empty()) {
    AddDefaultVariable(container, Variable(name, value));
  } else if (IsShellCommand(view)) {
    const std::string script = Format(R"([ -n "${}{}" ] || export {}={}; {})", name, also_unless,
                                      name, value, view["args"][0].Text());
    At(container, {"args"}) = ToJson(Strings{script});
  }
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

void AddAuthVariables(const Cluster& cluster, Json& container) {
  if (cluster.spec.token_auth) {
    AddDefaultVariable(container, Variable(kAuthMode, "token"));
    Json token = JsonObject{{"name", "RAY_AUTH_TOKEN"}};
    At(token, {"valueFrom", "secretKeyRef"}) =
        JsonObject{{"name", cluster.TokenSecretName()}, {"key", kTokenKey}};
    AddDefaultVariable(container, std::move(token));
  } else if (cluster.spec.fields["authOptions"]["mode"].Text() == "disabled") {
    AddDefaultVariable(container, Variable(kAuthMode, "disabled"));
  } else if (MayWantTokenByDefault(cluster) && !HasVariable(container, "RAY_AUTH_TOKEN") &&
             !HasVariable(container, "RAY_AUTH_TOKEN_PATH")) {
    SetUnlessGiven(container, kAuthMode, "disabled", "$RAY_AUTH_TOKEN$RAY_AUTH_TOKEN_PATH");
  }
}

}  // namespace heliostat
