// Kubernetes' own gangs, which it calls workload-aware scheduling.
#include "plan/pods/container.h"
#include "plan/scheduling/gang.h"

namespace heliostat {
namespace {

constexpr std::string_view kTemplateName = "cluster";

// The objects are immutable, so they cannot follow an autoscaler.
bool IsNativeGang(const Gang& gang) {
  return gang.gang_label() == true && !gang.cluster.spec.autoscaling;
}

std::string NativeGroupName(const Cluster& cluster) {
  return Format("{}-{}", cluster.name, kTemplateName);
}

std::vector<Action> WorkloadObjects(const Gang& gang) {
  if (!IsNativeGang(gang)) return {};
  const Cluster& cluster = gang.cluster;
  Json policy;
  At(policy, {"gang", "minCount"}) = gang.size();

  Json workload = cluster.NewChild(Kind::kWorkload, cluster.name, cluster.ChildLabels());
  At(workload, {"spec", "controllerRef"}) =
      JsonObject{{"apiGroup", "ray.io"}, {"kind", "RayCluster"}, {"name", cluster.name}};
  Append(At(workload, {"spec"}), "podGroupTemplates",
         JsonObject{{"name", kTemplateName}, {"schedulingPolicy", policy}});

  Json group = cluster.NewChild(Kind::kPodGroup, NativeGroupName(cluster), cluster.ChildLabels());
  At(group, {"spec", "podGroupTemplateRef", "workload"}) =
      JsonObject{{"workloadName", cluster.name}, {"podGroupTemplateName", kTemplateName}};
  At(group, {"spec", "schedulingPolicy"}) = policy;
  return {Action::Create(Kind::kWorkload, std::move(workload), "Workload", "the cluster is a gang"),
          Action::Create(Kind::kPodGroup, std::move(group), "PodGroup", "the cluster is a gang")};
}

bool HasOtherSize(const Gang& gang, const Object& existing) {
  const JsonView templates = existing["spec"]["podGroupTemplates"];
  const JsonView group = templates.exists() ? templates[0] : existing["spec"];
  return group["schedulingPolicy"]["gang"]["minCount"].Int() != gang.size();
}

void AssignToPodGroup(const Gang& gang, std::string_view group, Json& pod) {
  if (!IsNativeGang(gang) || group == kSubmitterGroup) return;
  At(pod, {"spec", "schedulerName"}) = "default-scheduler";
  At(pod, {"spec", "schedulingGroup", "podGroupName"}) = NativeGroupName(gang.cluster);
}

}  // namespace

BatchScheduler WorkloadAwareScheduling() {
  return {.name = kKubernetesScheduler,
          .title = "Kubernetes' scheduler",
          .kinds = {Kind::kPodGroup, Kind::kWorkload},
          .objects = WorkloadObjects,
          .must_replace = HasOtherSize,
          .assign = AssignToPodGroup};
}

}  // namespace heliostat
