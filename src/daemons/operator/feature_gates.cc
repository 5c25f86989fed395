#include "daemons/operator/feature_gates.h"

#include <algorithm>

#include "api/field.h"
#include "plan/scheduling/batch_scheduler.h"

namespace heliostat {
namespace {

constexpr std::string_view kAlwaysOn = "has no effect here, since the feature is always on";

// Every gate is true by default, but for the last two.
const StringMap& EffectsOfFalse() {
  static const StringMap kEffects = ToStringMap(
      {{"RayClusterStatusConditions", kAlwaysOn},
       {"RayJobDeletionPolicy", kAlwaysOn},
       {"RayMultiHostIndexing", kAlwaysOn},
       {"RayCronJob", "means that RayCronJobs start no jobs"},
       {"RayService", "means that RayServices start no clusters"},
       {"RayServiceIncrementalUpgrade", "means that services with that strategy are not upgraded"},
       {"RayClusterMTLS", "means that tlsOptions is refused"},
       {"RayClusterNetworkPolicy", "means that networkPolicy is refused"},
       {"RayClusterHistoryServer", "means that historyServerOptions is refused"},
       {"GCSFaultToleranceEmbeddedStorage", "means that the backend rocksdb is refused"},
       {"SidecarSubmitterRestart", ""},
       {"KubernetesWAS", ""}});
  return kEffects;
}

}  // namespace

Result<> ApplyFeatureGates(std::string_view list, Settings& settings, Strings& notices) {
  Strings known;
  for (const auto& [name, effect] : EffectsOfFalse()) known.push_back(name);
  StringMap values;  // The last setting of a gate counts.
  for (const std::string& setting : Split(list, ',')) {
    if (Trim(setting).empty()) continue;
    const Halves halves = Cut(setting, "=");
    const std::string name(Trim(halves.before));
    if (std::ranges::count(known, name) == 0)
      return Fail(Code::kInvalid, "there is no feature gate \"{}\"{}", name,
                  Suggestion(name, known));
    const std::string& value = values[name] = Lower(Trim(halves.after));
    if (value != "true" && value != "false")
      return Fail(Code::kInvalid, "the feature gate {} must be set to true or false", name);
  }
  for (const auto& [name, value] : values) {
    const std::string effect = Lookup(EffectsOfFalse(), name);
    if (value == "true" || effect.empty()) continue;
    settings.can.disabled_gates.push_back(name);
    notices.push_back(Format("the feature gate {}=false {}", name, effect));
  }
  settings.restart_sidecar = Lookup(values, "SidecarSubmitterRestart") == "true";
  if (Lookup(values, "KubernetesWAS") == "true") settings.batch_scheduler = kKubernetesScheduler;
  return {};
}

}  // namespace heliostat
