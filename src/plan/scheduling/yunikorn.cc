// YuniKorn reads a gang from the pods' annotations, and holds its room with placeholder pods.
#include <algorithm>
#include <map>

#include "base/json/text.h"
#include "plan/pods/container.h"
#include "plan/scheduling/gang.h"

namespace heliostat {
namespace {

constexpr std::string_view kYuniKornQueue = "yunikorn.apache.org/queue";
constexpr std::string_view kTaskGroups = "yunikorn.apache.org/task-groups";

// Pods with no id would join one application for the whole namespace, which cannot be a gang.
std::string ApplicationId(const Cluster& cluster) {
  const JsonView metadata = cluster.object.metadata();
  const JsonView of_template =
      cluster.spec.head.fields["template"]["metadata"]["labels"]["applicationId"];
  const std::string own =
      Format("{}-{}", metadata["uid"].Text("xxxxxxxx").substr(0, 8), cluster.name);
  return metadata["labels"]["yunikorn.apache.org/app-id"].Text(of_template.Text(own));
}

Json BuildTaskGroup(const Gang::Group& group) {
  Json entry = JsonObject{{"name", group.name},
                          {"minMember", group.count},
                          {"minResource", ToResourceList(group.requests)}};
  CopyFields(entry, group.pod_spec, "nodeSelector tolerations affinity");
  return entry;
}

void AssignToYuniKorn(const Gang& gang, std::string_view group, Json& pod) {
  At(pod, {"spec", "schedulerName"}) = "yunikorn";
  At(pod, {"metadata", "labels", "applicationId"}) = ApplicationId(gang.cluster);
  gang.CopyLabel(kYuniKornQueue, "queue", pod);
  if (gang.gang_label() != true) return;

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

// Parses "... does not fit in queue 'a' (requested map[vcore:500], available map[vcore:100])".
Strings ExceededResources(std::string_view message) {
  const auto amounts_after = [&](std::string_view marker) {
    std::map<std::string, int64_t> amounts;
    for (const std::string& entry : Words(Cut(Cut(message, marker).after, "]").before))
      amounts.emplace(Cut(entry, ":").before, ParseInt(Cut(entry, ":").after).value_or(0));
    return amounts;
  };
  const auto available = amounts_after("available map[");
  Strings names;
  for (const auto& [name, amount] : amounts_after("requested map[")) {
    if (available.contains(name) && available.at(name) < amount)
      names.push_back(name == "vcore" ? "cpu" : name);
  }
  return names;
}

// YuniKorn reports on the placeholders, whose names have the first 28 characters of the id, and on
// the pods themselves.
SchedulerReport ReadYuniKornEvents(const Cluster& cluster, const EventReader& events_of) {
  const std::string placeholder = Format("tg-{}-", ApplicationId(cluster).substr(0, 28));
  SchedulerReport report;
  for (const auto& [uid, events] : events_of("").Fields()) {
    const std::string name = events["name"].Text();
    if (!name.starts_with(placeholder) && !name.starts_with(cluster.name.substr(0, 49) + "-"))
      continue;
    const std::string quote = events["Informational"].Text();
    if (Strings names = ExceededResources(quote); !names.empty()) return {quote, std::move(names)};
    report.quote = events["GangScheduling"].Text(report.quote);
  }
  return report;
}

}  // namespace

BatchScheduler YuniKorn() {
  return {.name = "yunikorn",
          .title = "YuniKorn",
          .queue_label = kYuniKornQueue,
          .assign = AssignToYuniKorn,
          .read_events = ReadYuniKornEvents};
}

}  // namespace heliostat
