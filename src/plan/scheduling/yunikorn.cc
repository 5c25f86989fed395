// YuniKorn reads a gang from the pods' annotations, and holds its room with placeholder pods.
#include <algorithm>

#include "base/json/text.h"
#include "plan/pods/container.h"
#include "plan/scheduling/gang.h"

namespace heliostat {
namespace {

constexpr std::string_view kYuniKornQueue = "yunikorn.apache.org/queue";
constexpr std::string_view kTaskGroups = "yunikorn.apache.org/task-groups";

Json BuildTaskGroup(const Gang::Group& group) {
  Json entry = JsonObject{{"name", group.name},
                          {"minMember", group.count},
                          {"minResource", ToResourceList(group.requests)}};
  CopyFields(entry, group.pod_spec, "nodeSelector tolerations affinity");
  return entry;
}

void AssignToYuniKorn(const Gang& gang, std::string_view group, Json& pod) {
  At(pod, {"spec", "schedulerName"}) = "yunikorn";
  // Pods with no id would join one application for the whole namespace, which cannot be a gang.
  if (Json& id = At(pod, {"metadata", "labels", "applicationId"}); id.is_null())
    id = Format("{}-{}", gang.cluster.name,
                gang.cluster.object.metadata()["uid"].Text("xxxxxxxx").substr(0, 8));
  gang.CopyLabel("yunikorn.apache.org/app-id", "applicationId", pod);
  gang.CopyLabel(kYuniKornQueue, "queue", pod);
  if (gang.is_asked_for() != true) return;

  JsonArray entries;
  for (const Gang::Group& each : gang.groups) entries.push_back(BuildTaskGroup(each));
  if (gang.submitter) entries.push_back(BuildTaskGroup(*gang.submitter));
  const std::string users = gang.cluster.object.Annotation(kTaskGroups);
  At(pod, {"metadata", "annotations", kTaskGroups}) = users.empty() ? WriteJson(entries) : users;
  // YuniKorn refuses a task group with no members, so such a group's pods belong to none.
  const bool is_listed =
      group == kSubmitterGroup || std::ranges::count(gang.groups, group, &Gang::Group::name) > 0;
  if (is_listed || !users.empty())
    At(pod, {"metadata", "annotations", "yunikorn.apache.org/task-group-name"}) = group;
}

}  // namespace

BatchScheduler YuniKorn() {
  return {.name = "yunikorn",
          .title = "YuniKorn",
          .queue_label = kYuniKornQueue,
          .assign = AssignToYuniKorn};
}

}  // namespace heliostat
