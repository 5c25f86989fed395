// Volcano places a PodGroup once its queue has room for it.
#include "api/labels.h"
#include "plan/cluster/status.h"
#include "plan/scheduling/gang.h"

namespace heliostat {
namespace {

constexpr std::string_view kVolcanoQueue = "volcano.sh/queue-name";
constexpr std::string_view kPriorityClass = "ray.io/priority-class-name";

// The name is recorded on the cluster, because a cluster that is kept may pass to another job.
std::string VolcanoGroupName(const Cluster& cluster) {
  const Object& object = cluster.object;
  if (std::string recorded = object.Annotation(annotation::kPodGroup); !recorded.empty())
    return recorded;
  const bool is_of_one_job = object.Label(label::kOriginKind) == "RayJob" &&
                             object.Label(label::kClusterHash).empty() &&
                             object.Label(label::kStandby).empty();
  return Format("ray-{}-pg", is_of_one_job ? object.Label(label::kOriginName) : cluster.name);
}

// Volcano keeps `minResources` free in the queue even for a PodGroup that has no pods.
std::vector<Action> VolcanoObjects(const Gang& gang) {
  const Cluster& cluster = gang.cluster;
  if (IsSuspending(cluster) || cluster.object.is_deleting()) return {};
  Json group =
      cluster.NewChild(Kind::kVolcanoPodGroup, VolcanoGroupName(cluster), cluster.ChildLabels());
  for (const auto& [key, value] : cluster.object.metadata()["annotations"].Fields()) {
    if (annotation::IsCopiedToChildren(key))
      At(group, {"metadata", "annotations", key}) = value.json();
  }
  Amounts requests = gang.Requests();
  for (const auto& [name, amount] : gang.submitter ? gang.submitter->requests : Amounts())
    requests[name] += amount;

  Json spec = JsonObject{{"minMember", gang.size()}, {"minResources", ToResourceList(requests)}};
  const JsonView labels = cluster.object.metadata()["labels"];
  if (labels[kVolcanoQueue].exists()) At(spec, {"queue"}) = labels[kVolcanoQueue].json();
  if (labels[kPriorityClass].exists())
    At(spec, {"priorityClassName"}) = labels[kPriorityClass].json();
  if (labels[label::kTopologyMode].exists()) {
    At(spec, {"networkTopology", "mode"}) = labels[label::kTopologyMode].json();
    if (const std::optional<int64_t> tier = ParseInt(labels[label::kTopologyTier].Text()))
      At(spec, {"networkTopology", "highestTierAllowed"}) = *tier;
  }
  At(group, {"spec"}) = std::move(spec);
  return {Action::Create(Kind::kVolcanoPodGroup, std::move(group), "PodGroup",
                         "Volcano schedules the cluster")};
}

void AssignToVolcano(const Gang& gang, std::string_view group, Json& pod) {
  At(pod, {"spec", "schedulerName"}) = "volcano";
  At(pod, {"metadata", "annotations", "scheduling.k8s.io/group-name"}) =
      VolcanoGroupName(gang.cluster);
  At(pod, {"metadata", "annotations", "volcano.sh/task-spec"}) = group;
  for (const std::string_view key : {kVolcanoQueue, kPriorityClass}) gang.CopyLabel(key, key, pod);
}

// Volcano says that a queue is full only in an event of the PodGroup.
SchedulerReport ReadVolcanoEvents(const Cluster& cluster, const EventReader& events_of) {
  for (const auto& [uid, events] : events_of(VolcanoGroupName(cluster)).Fields()) {
    const std::string quote = events["Unschedulable"].Text();
    if (!quote.empty()) return {quote, InsufficientResources(quote)};
  }
  return {};
}

}  // namespace

BatchScheduler Volcano() {
  return {.name = "volcano",
          .title = "Volcano",
          .queue_label = kVolcanoQueue,
          .default_queue = "default",
          .kinds = {Kind::kVolcanoPodGroup},
          .objects = VolcanoObjects,
          .assign = AssignToVolcano,
          .read_events = ReadVolcanoEvents};
}

}  // namespace heliostat
