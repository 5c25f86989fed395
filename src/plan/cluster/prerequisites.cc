#include "plan/cluster/prerequisites.h"

#include <algorithm>

#include "base/json/merge_patch.h"

namespace heliostat {

Object Prerequisites::Obtain(const Action& creation) {
  Object existing = world.find(creation.kind, KeyOf(creation.body).name);
  const std::string owner = existing.controller().uid;
  // KubeRay gives a job's PodGroup to the RayJob.
  const bool is_foreign =
      !owner.empty() && owner != cluster.object.uid() && owner != cluster.object.controller().uid;
  if (!existing) {
    are_met = false;
    actions.push_back(creation);
  } else if (is_foreign || existing.is_deleting()) {
    WaitFor(creation.kind, existing);
    return {};
  }
  return existing;
}

void Prerequisites::Update(const Object& existing, const Action& creation,
                           std::string_view optional_fields) {
  const JsonView wanted = creation.body;
  Json updated = existing.json();
  JsonObject& spec = MakeObject(At(updated, {"spec"}));
  for (const std::string& field : Words(optional_fields)) spec.erase(field);
  for (const auto& [field, value] : wanted["spec"].Fields()) spec[field] = value.json();
  ApplyMergePatch(At(updated, {"metadata", "labels"}), wanted["metadata"]["labels"].json());
  if (!existing.IsControlledBy(cluster.object))
    At(updated, {"metadata", "ownerReferences"}) = wanted["metadata"]["ownerReferences"].json();
  if (JsonObject patch = MergeDiff(existing.view(), updated); !patch.empty())
    actions.push_back(Action::Patch(creation.kind, existing, std::move(patch), creation.subject,
                                    "it is out of date"));
}

void Prerequisites::WaitFor(Kind kind, const Object& existing) {
  const Owner owner = existing.controller();
  std::string cause = "does not belong to this cluster; delete it, or rename the cluster";
  if (existing.is_deleting()) {
    cause = "is still being deleted";
  } else if (!owner.uid.empty()) {
    cause = Format("belongs to another {}, {}; delete that, or rename one of the two", owner.kind,
                   owner.name);
  }
  are_met = false;
  obstacle =
      ActionFailure{.subject = std::string(NameOf(kind)),
                    .error = {Code::kConflict, Format("No pod can be created, because {} {} {}",
                                                      NameOf(kind), existing.name(), cause)}};
}

void Prerequisites::DeleteOthers(Kind kind, const Strings& wanted) {
  for (const Object& object : world.list(kind, label::kCluster, cluster.name)) {
    if (!object.IsControlledBy(cluster.object) || object.is_deleting() ||
        std::ranges::count(wanted, object.name()) > 0)
      continue;
    actions.push_back(
        Action::Delete(kind, object, std::string(NameOf(kind)), "the cluster no longer needs it"));
  }
}

}  // namespace heliostat
