#include "plan/cluster/upgrade.h"

#include "api/labels.h"
#include "base/version.h"
#include "plan/spec_hash.h"

namespace heliostat {
namespace {

void Erase(Json& object, std::string_view fields) {
  for (const std::string& field : Words(fields)) MakeObject(object).erase(field);
}

// Kueue writes these when it admits the cluster.
void EraseScheduling(Json& group) {
  Erase(At(group, {"template", "spec"}), "tolerations schedulingGates");
}

}  // namespace

std::string OperatorVersion() { return Format("heliostat-{}", kVersion); }

bool IsOurVersion(std::string_view version) { return version.starts_with("heliostat-"); }

Json WithoutScaling(JsonView spec) {
  Json rest = spec.json();
  Erase(rest, "upgradeStrategy suspend");
  EraseScheduling(At(rest, {"headGroupSpec"}));
  for (Json& group : MakeArray(At(rest, {"workerGroupSpecs"}))) {
    Erase(group, "replicas minReplicas maxReplicas scaleStrategy suspend");
    EraseScheduling(group);
  }
  return rest;
}

std::string SpecHash(const Cluster& cluster) {
  return HashSpec(WithoutScaling(cluster.spec.fields));
}

bool NeedsRecreation(const Cluster& cluster, const Object& head, Plan& plan) {
  if (cluster.spec.fields["upgradeStrategy"]["type"].Text() != "Recreate" || !head) return false;
  const std::string hash = SpecHash(cluster);
  if (head.Annotation(annotation::kOperatorVersion) == OperatorVersion()) {
    return head.Annotation(annotation::kSpecHash) != hash;
  }
  Json patch;
  At(patch, {"metadata", "annotations"}) =
      JsonObject{{annotation::kOperatorVersion, OperatorVersion()}, {annotation::kSpecHash, hash}};
  plan.actions.push_back(Action::Patch(Kind::kPod, head, std::move(patch), "HeadPod",
                                       "its spec hash was written by another operator"));
  return false;
}

}  // namespace heliostat
