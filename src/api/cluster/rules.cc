#include "api/rules.h"

#include <set>

#include "api/cluster/spec.h"
#include "api/labels.h"
#include "base/quantity.h"

namespace heliostat {
namespace {

Field HeadVariable(const Field& spec, std::string_view name) {
  return VariableIn(spec["headGroupSpec"]["template"]["spec"]["containers"][0]["env"], name);
}

// Returns the volumes that the pod builder adds, which a sidecar may therefore mount.
Strings AddedVolumes(const Field& group, const ClusterSpec& cluster, bool is_head) {
  const JsonView mounts = group["template"]["spec"]["containers"][0]["volumeMounts"];
  const auto is_free = [&](const char* path) { return !mounts.Find("mountPath", path).exists(); };
  Strings volumes;
  if (is_free("/dev/shm") && !group["rayStartParams"]["plasma-directory"].exists())
    volumes.emplace_back("shared-mem");
  if (is_free("/tmp/ray") && (cluster.history_collector || (is_head && cluster.autoscaling)))
    volumes.emplace_back("ray-logs");
  if (cluster.mutual_tls) volumes.emplace_back(kTlsVolume);
  if (cluster.kubernetes_tokens) volumes.emplace_back("ray-token");
  if (cluster.rocksdb && is_head) volumes.emplace_back(kGcsVolume);
  return volumes;
}

void CheckGroup(const Field& group, const ClusterSpec& cluster, bool is_head) {
  CheckPodRules(group["template"]["spec"], AddedVolumes(group, cluster, is_head));
  CheckLabels(group["template"]["metadata"]["labels"]);
  CheckLabels(group["labels"]);
  const Field params = group["rayStartParams"];
  params["labels"].Forbid("belongs in the group's own `labels` field");
  for (const Field& amount : group["resources"].Children()) {
    if (!Quantity::Parse(amount.Text())) amount.Report("must be a quantity such as 2 or 4Gi");
  }
  if (group["resources"].Fields().empty()) return;
  for (const char* name : {"num-cpus", "num-gpus", "memory", "resources"}) {
    params[name].Forbid("conflicts with the group's `resources`; keep one of them");
  }
}

void CheckWorkerGroups(const Field& groups, const ClusterSpec& cluster) {
  std::set<std::string> names;
  for (const Field& group : groups.Children()) {
    CheckGroup(group, cluster, /*is_head=*/false);
    const Field name = group["groupName"].Under("InvalidName");
    if (name.Text().empty()) name.Report("must not be empty");
    if (!name.Text().empty() && CheckDnsName(Lower(name.Text()))) {
      name.Report("becomes part of pod names, so it must be letters, digits and '-'");
    } else {
      name.CheckName(CheckLabelValue(name.Text()));
    }
    if (!names.insert(name.Text()).second)
      name.Under("DuplicateName").Report("\"{}\" is used twice", name.Text());
    for (const char* count : {"minReplicas", "maxReplicas", "numOfHosts", "idleTimeoutSeconds"}) {
      if (group[count].Int().value_or(0) < 0) group[count].Report("must not be negative");
    }
    const int64_t most = group["maxReplicas"].Int().value_or(kUnlimitedReplicas);
    if (most >= 0 && group["minReplicas"].Int().value_or(0) > most) {
      group["minReplicas"].Forbid(Format("is above maxReplicas, which is {}", most));
    }
    if (group["suspend"].IsTrue() && cluster.autoscaling) {
      group["suspend"].Forbid("cannot be used with enableInTreeAutoscaling");
    }
    if (group["priority"].Int().value_or(0) != 0 && !cluster.RayIsAtLeast(2, 56)) {
      group["priority"].Report("needs rayVersion 2.56.0 or later");
    }
  }
}

void CheckAutoscaler(const Field& spec, const ClusterSpec& cluster) {
  const Field options = spec["autoscalerOptions"];
  const Field v2_variable = HeadVariable(spec, "RAY_enable_autoscaler_v2");
  const bool variable_is_on = v2_variable["value"].Text() == "1" ||  //
                              v2_variable["value"].Text() == "true";
  if (variable_is_on && !cluster.autoscaling) v2_variable.Report("needs enableInTreeAutoscaling");
  if (cluster.autoscaling && options["version"].exists()) {
    v2_variable.Forbid("conflicts with autoscalerOptions.version; keep one of them");
  }
  if (options["idleTimeoutSeconds"].Int().value_or(0) < 0) {
    options["idleTimeoutSeconds"].Report("must not be negative");
  }
  VariableIn(options["env"], "KUBERAY_GEN_AUTOSCALER_START_CMD").Forbid("is set by the operator");

  const bool names_v2 = options["version"].Text() == "v2";
  std::vector<Field> groups = spec["workerGroupSpecs"].Children();
  if (!names_v2 && !variable_is_on) {
    for (const Field& group : groups)
      group["idleTimeoutSeconds"].Forbid("needs autoscalerOptions.version: v2");
  }
  groups.push_back(spec["headGroupSpec"]);
  for (const Field& group : groups) {
    const Field policy = group["template"]["spec"]["restartPolicy"];
    if (cluster.autoscaling && names_v2 && policy.Text("Never") != "Never") {
      policy.Report("must be Never with autoscaler v2");
    }
  }
}

void CheckFaultTolerance(const Field& spec, const Field& annotations, const ClusterSpec& cluster) {
  const Field params = spec["headGroupSpec"]["rayStartParams"];
  constexpr std::string_view kUseOptions = "belongs in gcsFaultToleranceOptions";
  params["redis-username"].Forbid(kUseOptions);
  HeadVariable(spec, "REDIS_USERNAME").Forbid(kUseOptions);
  if (!cluster.fault_tolerant) HeadVariable(spec, "RAY_REDIS_ADDRESS").Forbid(kUseOptions);

  const Field options = spec["gcsFaultToleranceOptions"];
  if (!options.exists()) return;
  for (const Field& conflicting :
       {annotations[annotation::kFaultTolerant], annotations[annotation::kStorageNamespace],
        params["redis-password"], HeadVariable(spec, "REDIS_PASSWORD"),
        HeadVariable(spec, "RAY_REDIS_ADDRESS")}) {
    conflicting.Forbid("conflicts with gcsFaultToleranceOptions; keep one of them");
  }
  if (!cluster.rocksdb && options["redisAddress"].Text().empty()) {
    options["redisAddress"].Under("MissingField").Report("is required");
  }
}

}  // namespace

void CheckClusterRules(const Field& spec, const Field& metadata) {
  const ClusterSpec cluster = ClusterSpec::Read(spec, metadata["annotations"]);
  CheckGroup(spec["headGroupSpec"], cluster, /*is_head=*/true);
  CheckWorkerGroups(spec["workerGroupSpecs"], cluster);
  CheckAutoscaler(spec, cluster);
  CheckFaultTolerance(spec, metadata["annotations"], cluster);
  CheckExtensionRules(spec, metadata);
  const std::string origin = metadata["labels"][label::kOriginKind].Text();
  if (origin == "RayJob" || origin == "RayService") {
    spec["upgradeStrategy"]["type"].Forbid(Format("cannot be used in a {}'s cluster", origin));
  }
}

}  // namespace heliostat
