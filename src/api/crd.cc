#include "api/crd.h"

#include "api/core/object.h"
#include "api/validation.h"

namespace heliostat {
namespace {

struct Column {
  std::string_view name;
  std::string_view type;
  std::string_view path;
  int priority = 0;  // Above 0, only with `-o wide`.
};

std::vector<Column> ColumnsOf(Kind kind) {
  const Column age{"age", "date", ".metadata.creationTimestamp"};
  if (kind == Kind::kRayCronJob) {
    return {{"schedule", "string", ".spec.schedule"},
            {"timezone", "string", ".spec.timeZone"},
            {"last schedule", "date", ".status.lastScheduleTime"},
            age,
            {"suspend", "boolean", ".spec.suspend"}};
  }
  if (kind == Kind::kRayService) {
    return {{"service status", "string", ".status.serviceStatus"},
            {"num serve endpoints", "string", ".status.numServeEndpoints"}};
  }
  if (kind == Kind::kRayJob) {
    return {{"job status", "string", ".status.jobStatus"},
            {"deployment status", "string", ".status.jobDeploymentStatus"},
            {"ray cluster name", "string", ".status.rayClusterName"},
            {"start time", "string", ".status.startTime"},
            {"end time", "string", ".status.endTime"},
            age,
            {"message", "string", ".status.message", 1}};
  }
  return {{"desired workers", "integer", ".status.desiredWorkerReplicas"},
          {"available workers", "integer", ".status.availableWorkerReplicas"},
          {"cpus", "string", ".status.desiredCPU"},
          {"memory", "string", ".status.desiredMemory"},
          {"gpus", "string", ".status.desiredGPU"},
          {"tpus", "string", ".status.desiredTPU", 1},
          {"status", "string", ".status.state"},
          age,
          {"head pod IP", "string", ".status.head.podIP", 1},
          {"head service IP", "string", ".status.head.serviceIP", 1}};
}

std::optional<std::string> FieldOutside(JsonView schema, JsonView value) {
  if (schema["x-kubernetes-preserve-unknown-fields"].IsTrue()) return std::nullopt;
  const std::vector<JsonView> items = value.Items();
  for (size_t index = 0; index < items.size(); ++index) {
    if (const auto rest = FieldOutside(schema["items"], items[index]))
      return Format("[{}]{}", index, *rest);
  }
  for (const auto& [name, field] : value.Fields()) {
    const JsonView known = schema["properties"][name].exists() ? schema["properties"][name]
                                                               : schema["additionalProperties"];
    if (field.exists() && !known.exists()) return Format(".{}", name);
    if (const auto rest = FieldOutside(known, field)) return Format(".{}{}", name, *rest);
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> FieldDroppedBy(JsonView crd, JsonView object) {
  const JsonView schema = crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"];
  for (const std::string part : {"spec", "status"}) {
    if (const auto rest = FieldOutside(schema["properties"][part], object[part]))
      return part + *rest;
  }
  return std::nullopt;
}

StringMap KeepAnnotations() {
  return {{"helm.sh/resource-policy", "keep"},
          {"argocd.argoproj.io/sync-options", "Prune=false,Delete=false"},
          {"kustomize.toolkit.fluxcd.io/prune", "disabled"}};
}

Json BuildCrd(Kind kind) {
  const KindInfo& info = InfoOf(kind);
  Json schema = SchemaOf(kind).ToOpenApi();
  At(schema, {"properties", "metadata"}) = JsonObject{{"type", "object"}};

  Json version = JsonObject{{"name", "v1"}, {"served", true}, {"storage", true}};
  At(version, {"subresources", "status"}) = JsonObject();
  for (const Column& column : ColumnsOf(kind)) {
    JsonObject entry{{"name", column.name}, {"type", column.type}, {"jsonPath", column.path}};
    if (column.priority > 0) entry["priority"] = column.priority;
    MakeArray(At(version, {"additionalPrinterColumns"})).push_back(std::move(entry));
  }
  At(version, {"schema", "openAPIV3Schema"}) = std::move(schema);

  Json crd = NewObject(Kind::kCustomResourceDefinition, {.name = Format("{}.ray.io", info.plural)});
  At(crd, {"metadata", "annotations"}) = ToJson(KeepAnnotations());
  At(crd, {"spec"}) = JsonObject{{"group", "ray.io"}, {"scope", "Namespaced"}};
  At(crd, {"spec", "names"}) = JsonObject{{"kind", info.name},
                                          {"listKind", Format("{}List", info.name)},
                                          {"plural", info.plural},
                                          {"singular", Lower(info.name)},
                                          {"categories", ToJson(Strings{"all"})}};
  MakeArray(At(crd, {"spec", "versions"})).push_back(std::move(version));
  return crd;
}

}  // namespace heliostat
