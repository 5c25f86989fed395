// The Coscheduling plugin of scheduler-plugins binds the pods of a PodGroup once they all fit.
#include "plan/scheduling/gang.h"

namespace heliostat {
namespace {

std::vector<Action> CoschedulingObjects(const Gang& gang) {
  if (gang.gang_label() != true) return {};
  const Cluster& cluster = gang.cluster;
  Json group = cluster.NewChild(Kind::kCoschedulingPodGroup, cluster.name, cluster.ChildLabels());
  // `minResources` is left out. Once the plugin has rejected a group for its `minResources`,
  // freeing room does not make it try again, and the group waits for up to five more minutes.
  At(group, {"spec", "minMember"}) = gang.size();
  return {Action::Create(Kind::kCoschedulingPodGroup, std::move(group), "PodGroup",
                         "the cluster is a gang")};
}

void AssignToCoscheduling(const Gang& gang, std::string_view group, Json& pod) {
  At(pod, {"spec", "schedulerName"}) = "scheduler-plugins-scheduler";
  if (gang.gang_label() == true && group != kSubmitterGroup)
    At(pod, {"metadata", "labels", "scheduling.x-k8s.io/pod-group"}) = gang.cluster.name;
}

}  // namespace

BatchScheduler SchedulerPlugins() {
  return {.name = "scheduler-plugins",
          .title = "the Coscheduling plugin",
          .kinds = {Kind::kCoschedulingPodGroup},
          .objects = CoschedulingObjects,
          .assign = AssignToCoscheduling};
}

}  // namespace heliostat
