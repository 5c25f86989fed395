#include "plan/cluster/autoscaler.h"

#include "api/labels.h"
#include "plan/cluster/auth.h"
#include "plan/cluster/rbac.h"
#include "plan/pods/admission.h"
#include "plan/pods/container.h"

namespace heliostat {
namespace {

constexpr std::string_view kStartCommand =
    "ray kuberay-autoscaler --cluster-name $(RAY_CLUSTER_NAME) "
    "--cluster-namespace $(RAY_CLUSTER_NAMESPACE)";

std::string UsersAccount(const Cluster& cluster) {
  return cluster.spec.head.pod_spec()["serviceAccountName"].Text();
}

std::string AccountName(const Cluster& cluster) {
  return UsersAccount(cluster).empty() ? cluster.ShortName() : UsersAccount(cluster);
}

Json BuildSidecar(const Cluster& cluster) {
  Json sidecar = JsonObject{{"name", "autoscaler"},
                            {"imagePullPolicy", "IfNotPresent"},
                            {"resources", FixedResources("500m", "512Mi")}};
  CopyFields(sidecar, cluster.spec.head.ray_container(), "image");
  InheritRestrictions(cluster.spec.head.ray_container(), sidecar);
  FitLimitRanges(cluster.limit_ranges, ContainerRole::kSidecar, sidecar);
  SetShellCommand(sidecar, kStartCommand, cluster.settings.login_shell);
  AddVariable(sidecar, VariableFromLabel("RAY_CLUSTER_NAME", label::kCluster));
  AddVariable(sidecar, VariableFromField("RAY_CLUSTER_NAMESPACE", "metadata.namespace"));
  AddVariable(sidecar, VariableFromField("RAY_HEAD_POD_NAME", "metadata.name"));
  AddVariable(sidecar, Variable("KUBERAY_CRD_VER", "v1"));
  AddVariable(sidecar, Variable("KUBERAY_GEN_AUTOSCALER_START_CMD", kStartCommand));

  const JsonView options = cluster.spec.fields["autoscalerOptions"];
  CopyFields(sidecar, options, "image imagePullPolicy resources securityContext command args");
  for (const char* list : {"env", "envFrom", "volumeMounts"})
    AppendAll(sidecar, list, options[list]);
  AddAuthVariables(cluster, sidecar);
  return sidecar;
}

}  // namespace

void AddAutoscaler(const Cluster& cluster, const GroupSpec& group, Json& pod_spec) {
  if (!cluster.spec.autoscaling) return;
  const std::string version = cluster.spec.fields["autoscalerOptions"]["version"].Text();
  if (version == "v2") At(pod_spec, {"restartPolicy"}) = "Never";
  if (!group.is_head) return;

  At(pod_spec, {"serviceAccountName"}) = AccountName(cluster);
  Json ray = FirstContainer(pod_spec);
  if (!version.empty()) {
    AddVariable(ray, Variable("RAY_enable_autoscaler_v2", version == "v2" ? "true" : "false"));
  }
  // The sidecar writes its log beside Ray's, where the dashboard finds it.
  FirstContainer(pod_spec) = std::move(ray);
  Json sidecar = BuildSidecar(cluster);
  ShareRayLogs(pod_spec, sidecar);
  Append(pod_spec, "containers", std::move(sidecar));
}

std::vector<Action> AutoscalerRbac(const Cluster& cluster) {
  if (!cluster.spec.autoscaling) return {};
  const auto child = [&](Kind kind) {
    return cluster.NewChild(kind, cluster.ShortName(), cluster.ChildLabels());
  };
  Json role = child(Kind::kRole);
  Append(role, "rules", PolicyRule("", "pods", "get list watch patch"));
  Append(role, "rules", PolicyRule("", "pods/resize", "patch"));
  Append(role, "rules", PolicyRule("ray.io", "rayclusters", "get patch"));

  std::vector<Action> actions;
  const auto add = [&](Kind kind, Json object) {
    actions.push_back(Action::Create(kind, std::move(object), std::string(NameOf(kind)),
                                     "the autoscaler needs it"));
  };
  if (UsersAccount(cluster).empty()) add(Kind::kServiceAccount, child(Kind::kServiceAccount));
  add(Kind::kRole, std::move(role));
  add(Kind::kRoleBinding,
      BuildRoleBinding(cluster, cluster.ShortName(), cluster.ShortName(), AccountName(cluster)));
  return actions;
}

}  // namespace heliostat
