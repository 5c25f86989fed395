#include "plan/service/cluster.h"

#include "api/service/serve_config.h"
#include "api/validation.h"
#include "base/json/merge_patch.h"
#include "base/json/text.h"
#include "base/quantity.h"
#include "plan/cluster/upgrade.h"
#include "plan/pods/container.h"
#include "plan/spec_hash.h"

namespace heliostat {
namespace {

// Removes the differences that clients and API servers make: empty fields, defaults, and the ways
// to write a quantity. `key` names the field that holds `value`.
Json Canonical(std::string_view key, JsonView value) {
  if (value.json().is_array()) {
    JsonArray items;
    for (const JsonView item : value.Items()) items.push_back(Canonical(key, item));
    return items.empty() ? Json() : items;
  }
  if (!value.json().is_object()) {
    const bool is_default =
        (key == "protocol" && value.Text() == "TCP") || (key == "numOfHosts" && value.Int() == 1);
    return is_default ? Json() : value.json();
  }
  JsonObject fields;
  for (const auto& [name, field] : value.Fields()) {
    const bool is_amount = key == "limits" || key == "requests" || name == "sizeLimit";
    const std::optional<Quantity> amount =
        is_amount ? Quantity::Parse(field.ScalarText()) : std::nullopt;
    if (Json kept = amount ? Json(amount->Canonical()) : Canonical(name, field); !kept.is_null())
      fields[name] = std::move(kept);
  }
  return fields.empty() ? Json() : fields;
}

// Returns the fields that are changed in place, with the groups by name.
Json InPlaceFields(JsonView config, JsonView labels) {
  Json fields =
      JsonObject{{"suspend", config["suspend"].IsTrue()}, {"labels", ToJson(labels.TextFields())}};
  for (const GroupSpec& group : ClusterSpec::Read(config, {}).Groups()) {
    Json& own = group.is_head ? At(fields, {"head"}) : At(fields, {"workers", group.name});
    CopyFields(own, group.fields, "replicas minReplicas maxReplicas suspend scaleStrategy");
    CopyFields(At(own, {"template", "spec"}), group.pod_spec(), "tolerations schedulingGates");
    MakeObject(At(own, {"template", "spec"}));
  }
  return fields;
}

Json WantedInPlaceFields(const ServiceContext& context) {
  return InPlaceFields(context.spec.cluster, context.service.metadata()["labels"]);
}

JsonObject HashAnnotations(JsonView config) {
  return {
      {annotation::kClusterConfigHash, ClusterConfigHash(config)},
      {annotation::kWorkerGroupCount, std::to_string(config["workerGroupSpecs"].Items().size())},
      {annotation::kOperatorVersion, OperatorVersion()}};
}

// With strategy None no other cluster is ever made, so the spec itself is the record.
std::string ConfigToStore(const ServiceSpec& spec) {
  return spec.strategy == UpgradeStrategy::kNone ? "" : spec.config_text;
}

// Two clusters with one namespace in Redis would take each other's state for their own.
void SeparateRedisNamespace(const std::string& name, Json& cluster) {
  const auto separate = [&](Json& holder, std::string_view key) {
    if (const std::string fixed = JsonView(holder)[key].Text(); !fixed.empty())
      At(holder, {key}) = Format("{}-{}", fixed, name);
  };
  separate(At(cluster, {"metadata", "annotations"}), annotation::kStorageNamespace);
  Json& spec = At(cluster, {"spec"});
  if (Json* options = MakeObject(spec).if_contains("gcsFaultToleranceOptions"))
    separate(*options, "externalStorageNamespace");
  Json& ray = FirstContainer(At(spec, {"headGroupSpec", "template", "spec"}));
  constexpr std::string_view kVariable = "RAY_external_storage_namespace";
  if (!HasVariable(ray, kVariable)) return;
  for (Json& variable : MakeArray(At(ray, {"env"}))) {
    if (JsonView(variable)["name"].Text() == kVariable) separate(variable, "value");
  }
}

// `edits` has a merge patch for each group that the user has edited.
void EditGroups(ServiceContext& context, const ServiceCluster& cluster, JsonView edits,
                JsonArray& groups) {
  const bool is_autoscaled = context.View(cluster).spec.autoscaling;
  for (Json& group : groups) {
    const std::string name = JsonView(group)["groupName"].Text();
    Json edit = edits[name].json();
    if (edit.is_null()) continue;
    if (is_autoscaled && MakeObject(edit).erase("replicas") > 0) {
      context.plan.warnings.push_back(
          {"EditHasNoEffect",
           Format("The autoscaler sets the replicas of group {}; edit minReplicas instead", name)});
    }
    ApplyMergePatch(group, edit);
  }
}

}  // namespace

std::string ClusterConfigHash(JsonView config) {
  return HashSpec(Canonical("", WithoutScaling(config)));
}

bool FitsSpec(const Object& cluster, const ServiceSpec& spec) {
  // Groups that were added at the end need no new cluster.
  Json config = spec.cluster.json();
  JsonArray& groups = MakeArray(At(config, {"workerGroupSpecs"}));
  const int64_t count = ParseInt(cluster.Annotation(annotation::kWorkerGroupCount)).value_or(0);
  groups.resize(std::clamp<int64_t>(count, 0, std::ssize(groups)));
  return ClusterConfigHash(config) == cluster.Annotation(annotation::kClusterConfigHash);
}

Json StoredProxyOptions(const Object& cluster) {
  return ParseJson(cluster.Annotation(annotation::kProxyOptions)).value_or(Json());
}

bool HasProxyOptions(const Object& cluster, const ServiceSpec& spec) {
  const Json stored = StoredProxyOptions(cluster);
  return stored.is_null() || stored == Json(ProxyOptionsOf(spec.config));
}

Json BuildServiceCluster(const ServiceContext& context) {
  const ServiceSpec& spec = context.spec;
  StringMap labels = context.service.metadata()["labels"].TextFields();
  Overlay(labels, context.OriginLabels());
  Json cluster = NewObject(Kind::kRayCluster, {.name = context.pending.name}, labels);
  SetController(cluster, Kind::kRayService, context.service);

  JsonObject annotations = HashAnnotations(spec.cluster);
  annotations[annotation::kProxyOptions] = WriteJson(ProxyOptionsOf(spec.config));
  annotations[annotation::kLastSynced] = WriteJson(WantedInPlaceFields(context));
  if (!ConfigToStore(spec).empty()) annotations[annotation::kServeConfig] = spec.config_text;
  for (const auto& [key, value] : context.service.metadata()["annotations"].Fields()) {
    if (!annotation::IsState(key)) annotations.emplace(key, value.json());
  }
  At(cluster, {"metadata", "annotations"}) = std::move(annotations);

  At(cluster, {"spec"}) = spec.cluster.json();
  if (!context.clusters.empty()) SeparateRedisNamespace(context.pending.name, cluster);
  // The autoscaler adds the workers that each step of capacity needs.
  if (context.pending.capacity < 100 && spec.cluster["workerGroupSpecs"].exists() &&
      Cluster(Object(cluster), context.settings).spec.autoscaling) {
    for (Json& group : MakeArray(At(cluster, {"spec", "workerGroupSpecs"})))
      MakeObject(group).erase("replicas");
  }
  QuoteFractions(Kind::kRayCluster, cluster);
  return cluster;
}

Action AnnotateCluster(const Object& cluster, JsonObject annotations, std::string reason) {
  Json patch;
  At(patch, {"metadata"}) =
      JsonObject{{"resourceVersion", cluster.version()}, {"annotations", std::move(annotations)}};
  return Action::Patch(Kind::kRayCluster, cluster, std::move(patch), "RayCluster",
                       std::move(reason));
}

bool IsForeign(const Object& cluster) {
  return !IsOurVersion(cluster.Annotation(annotation::kOperatorVersion));
}

bool AdoptClusters(ServiceContext& context) {
  const Object& service = context.service;
  // Webhooks may have changed a cluster, so its spec is compared only if the other operator cannot
  // be relied on to have compared it.
  const bool was_applied =
      service["status"]["observedGeneration"].Int() == service.metadata()["generation"].Int() &&
      context.spec.strategy != UpgradeStrategy::kNone;
  const std::string& newest = context.pending ? context.pending.name : context.active.name;
  const size_t before = context.plan.actions.size();
  for (const ServiceCluster& cluster : context.clusters) {
    if (!IsForeign(cluster.object) || cluster.object.is_deleting()) continue;
    const bool has_spec = was_applied && cluster.name == newest;
    const JsonView config = has_spec ? context.spec.cluster : cluster.object["spec"];
    JsonObject annotations = HashAnnotations(config);
    annotations[annotation::kLastSynced] =
        WriteJson(InPlaceFields(config, service.metadata()["labels"]));
    if (cluster.name == newest)
      annotations[annotation::kProxyOptions] = WriteJson(ProxyOptionsOf(context.spec.config));
    if (cluster.name != context.pending.name || context.pending.traffic > 0)
      annotations[annotation::kServingSince] = FormatTime(cluster.object.created());
    context.plan.actions.push_back(
        AnnotateCluster(cluster.object, std::move(annotations), "another operator made it"));
  }
  return context.plan.actions.size() > before;
}

void UpdateInPlace(ServiceContext& context, const ServiceCluster& cluster) {
  const Object& object = cluster.object;
  const ServiceSpec& spec = context.spec;
  const Json wanted = WantedInPlaceFields(context);
  const Json synced = ParseJson(object.Annotation(annotation::kLastSynced)).value_or(Json());
  // Only the fields that the user has edited are applied, so that others may scale the cluster.
  const Json edits = MergeDiff(synced, wanted);
  const JsonView edited = edits;

  Json updated = object.json();
  if (edited["suspend"].exists()) At(updated, {"spec", "suspend"}) = edited["suspend"].json();
  if (edited["labels"].exists())
    ApplyMergePatch(At(updated, {"metadata", "labels"}), edited["labels"].json());
  if (edited["head"].exists())
    ApplyMergePatch(At(updated, {"spec", "headGroupSpec"}), edited["head"].json());
  if (edited["workers"].exists())
    EditGroups(context, cluster, edited["workers"],
               MakeArray(At(updated, {"spec", "workerGroupSpecs"})));

  JsonObject& annotations = MakeObject(At(updated, {"metadata", "annotations"}));
  if (!edited.Fields().empty()) annotations[annotation::kLastSynced] = WriteJson(wanted);
  if (FitsSpec(object, spec)) {
    const std::vector<JsonView> groups = spec.cluster["workerGroupSpecs"].Items();
    for (size_t added = object["spec"]["workerGroupSpecs"].Items().size(); added < groups.size();
         ++added)
      Append(At(updated, {"spec"}), "workerGroupSpecs", groups[added].json());
    annotations[annotation::kClusterConfigHash] = ClusterConfigHash(spec.cluster);
    annotations[annotation::kWorkerGroupCount] = std::to_string(groups.size());
  }
  annotations.erase(annotation::kServeConfig);
  if (!ConfigToStore(spec).empty()) annotations[annotation::kServeConfig] = spec.config_text;

  if (updated == object.json()) return;
  QuoteFractions(Kind::kRayCluster, updated);
  Json patch = MergeDiff(object.view(), updated);
  At(patch, {"metadata", "resourceVersion"}) = object.version();
  context.plan.actions.push_back(Action::Patch(Kind::kRayCluster, object, std::move(patch),
                                               "RayCluster", "the service was edited"));
}

}  // namespace heliostat
