#include "plan/cluster/gcs_claim.h"

#include "plan/pods/container.h"
#include "plan/pods/resources.h"

namespace heliostat {
namespace {

JsonView StorageOptions(const Cluster& cluster) {
  return cluster.spec.fields["gcsFaultToleranceOptions"]["storage"];
}

Strings FieldsThatDiffer(JsonView existing, JsonView wanted) {
  const auto size = [](JsonView spec) {
    return ReadAmount(spec["resources"]["requests"]["storage"]).value_or(Quantity()).RoundUp();
  };
  Strings fields;
  if (size(existing) != size(wanted)) fields.emplace_back("size");
  for (const char* name : {"storageClassName", "accessModes"}) {
    if (wanted[name].exists() && wanted[name].json() != existing[name].json())
      fields.emplace_back(name);
  }
  return fields;
}

// A claim that an earlier cluster retained gets an owner only under an explicit DeleteWithCluster,
// since deleting this cluster would then delete the data.
void ApplyDeletionPolicy(const Object& claim, const Action& creation, Prerequisites& needed) {
  const std::string policy = StorageOptions(needed.cluster)["deletionPolicy"].Text();
  if (policy != (claim.IsControlledBy(needed.cluster.object) ? "Retain" : "DeleteWithCluster"))
    return;
  JsonArray owners;
  for (const JsonView owner : claim.metadata()["ownerReferences"].Items()) {
    if (owner["uid"].Text() != needed.cluster.object.uid()) owners.push_back(owner.json());
  }
  Json patch;
  At(patch, {"metadata"}) =
      JsonObject{{"resourceVersion", claim.version()}, {"ownerReferences", std::move(owners)}};
  AppendAll(At(patch, {"metadata"}), "ownerReferences",
            JsonView(creation.body)["metadata"]["ownerReferences"]);
  needed.actions.push_back(Action::Patch(creation.kind, claim, std::move(patch), creation.subject,
                                         "deletionPolicy is " + policy));
}

}  // namespace

std::string GcsClaimName(const Cluster& cluster) {
  const std::string chosen = StorageOptions(cluster)["claimName"].Text();
  return chosen.empty() ? cluster.name + "-gcs-pvc" : chosen;
}

std::optional<Action> GcsClaim(const Cluster& cluster) {
  const JsonView options = StorageOptions(cluster);
  if (!cluster.spec.rocksdb || !options["claimName"].Text().empty()) return std::nullopt;
  Json claim =
      cluster.NewChild(Kind::kPersistentVolumeClaim, GcsClaimName(cluster), cluster.ChildLabels());
  if (options["deletionPolicy"].Text() == "Retain")
    MakeObject(At(claim, {"metadata"})).erase("ownerReferences");
  Json& spec = At(claim, {"spec"});
  At(spec, {"accessModes"}) = options["accessModes"][0].exists() ? options["accessModes"].json()
                                                                 : ToJson(Strings{"ReadWriteOnce"});
  At(spec, {"resources", "requests", "storage"}) =
      options["size"].exists() ? options["size"].ScalarText() : "1Gi";
  CopyFields(spec, options, "storageClassName");
  return Action::Create(Kind::kPersistentVolumeClaim, std::move(claim), "PVC",
                        "the GCS needs a volume for its state");
}

void PlanGcsClaim(Prerequisites& needed, std::vector<Warning>& warnings) {
  const std::optional<Action> creation = GcsClaim(needed.cluster);
  const Object claim = creation ? needed.Obtain(*creation) : Object();
  if (!creation || !claim) return;
  ApplyDeletionPolicy(claim, *creation, needed);
  if (const Strings fields = FieldsThatDiffer(claim["spec"], JsonView(creation->body)["spec"]);
      !fields.empty()) {
    warnings.push_back(
        {"FailedToCreatePVC", Format("PersistentVolumeClaim {} differs from the spec in {}, and is "
                                     "used as it is; edit the claim itself",
                                     claim.name(), Join(fields, " and "))});
  }
}

}  // namespace heliostat
