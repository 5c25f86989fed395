#include "operator/installation.h"

#include "api/crd.h"
#include "base/merge_patch.h"
#include "base/yaml_reader.h"
#include "plan/container.h"

namespace heliostat {
namespace {

constexpr const char* kName = "heliostat";
constexpr const char* kLeaderName = "heliostat-leader";

// Shared with the chart.
constexpr std::string_view kFixedParts =
#include "embedded/fixed.yaml.inc"
    ;

Json FixedPart(std::string_view name) {
  const auto documents = ReadYaml(kFixedParts);
  CHECK(documents.has_value());
  return JsonView(documents->front().value)[name].json();
}

Json HistoryParts(const std::string& space) {
  std::string text =
#include "embedded/history.yaml.inc"
      ;
  for (const auto& [mark, value] : StringMap{{"$NAMESPACE", space}, {"$ACCOUNT", kName}}) {
    for (size_t at = 0; (at = text.find(mark, at)) != std::string::npos;)
      text.replace(at, mark.size(), value);
  }
  const auto documents = ReadYaml(text);
  CHECK(documents.has_value());
  return documents->front().value;
}

void AddHistory(JsonView parts, const std::string& claim, Json& deployment) {
  // Most volumes can be mounted on one node at a time.
  At(deployment, {"spec", "strategy"}) =
      JsonObject{{"type", "RollingUpdate"},
                 {"rollingUpdate", JsonObject{{"maxSurge", 0}, {"maxUnavailable", 1}}}};
  Json& pod = At(deployment, {"spec", "template", "spec"});
  ApplyMergePatch(pod, parts["pod"].json());
  Append(
      pod, "volumes",
      JsonObject{{"name", "history"}, {"persistentVolumeClaim", JsonObject{{"claimName", claim}}}});
  ApplyMergePatch(FirstContainer(pod), parts["container"].json());
  AppendAll(FirstContainer(pod), "args", parts["args"]);
}

Json Named(Kind kind, const std::string& space, const std::string& name) {
  return NewObject(kind, {space, name}, {{"app.kubernetes.io/name", kName}});
}

// In `space`, or if that is empty, everywhere.
void Grant(const Installation& installation, const std::string& space, const std::string& name,
           std::string_view rules, std::vector<std::pair<Kind, Json>>& objects) {
  const Kind role_kind = space.empty() ? Kind::kClusterRole : Kind::kRole;
  const Kind binding_kind = space.empty() ? Kind::kClusterRoleBinding : Kind::kRoleBinding;
  Json role = Named(role_kind, space, name);
  At(role, {"rules"}) = FixedPart(rules);
  if (space.empty()) AppendAll(role, "rules", FixedPart("clusterRules"));
  Json binding = Named(binding_kind, space, name);
  At(binding, {"roleRef"}) = JsonObject{
      {"apiGroup", "rbac.authorization.k8s.io"}, {"kind", NameOf(role_kind)}, {"name", name}};
  Append(
      binding, "subjects",
      JsonObject{{"kind", "ServiceAccount"}, {"name", kName}, {"namespace", installation.space}});
  objects.emplace_back(role_kind, std::move(role));
  objects.emplace_back(binding_kind, std::move(binding));
}

Json BuildDeployment(const Installation& installation) {
  Strings arguments = {"operator", "--enable-metrics",
                       "--submitter-image=" + installation.submitter_image};
  if (!installation.watched_spaces.empty())
    arguments.push_back("--watch-namespace=" + Join(installation.watched_spaces, ","));
  Json container = FixedPart("container");
  At(container, {"image"}) = installation.image;
  At(container, {"args"}) = ToJson(arguments);
  At(container, {"resources"}) = FixedPart("resources");

  Json deployment = Named(Kind::kDeployment, installation.space, kName);
  const Json labels = JsonView(deployment)["metadata"]["labels"].json();
  At(deployment, {"spec", "replicas"}) = 1;
  At(deployment, {"spec", "selector", "matchLabels"}) = labels;
  At(deployment, {"spec", "template", "metadata", "labels"}) = labels;
  At(deployment, {"spec", "template", "spec", "serviceAccountName"}) = kName;
  FirstContainer(At(deployment, {"spec", "template", "spec"})) = std::move(container);
  return deployment;
}

}  // namespace

std::vector<std::pair<Kind, Json>> Installation::Objects() const {
  std::vector<std::pair<Kind, Json>> objects;
  for (const Kind kind : {Kind::kRayCluster, Kind::kRayJob}) {
    if (with_crds) objects.emplace_back(Kind::kCustomResourceDefinition, BuildCrd(kind));
  }
  objects.emplace_back(Kind::kNamespace, NewObject(Kind::kNamespace, {.name = space}));
  objects.emplace_back(Kind::kServiceAccount, Named(Kind::kServiceAccount, space, kName));
  for (const std::string& watched : watched_spaces.empty() ? Strings{""} : watched_spaces) {
    Grant(*this, watched, kName, "rules", objects);
  }
  Grant(*this, space, kLeaderName, "leaderRules", objects);
  Json deployment = BuildDeployment(*this);
  if (!history_claim.empty()) {
    const Json parts = HistoryParts(space);
    for (const JsonView object : JsonView(parts)["objects"].Items()) {
      objects.emplace_back(KindNamed(object["kind"].Text()).value(), object.json());
    }
    AddHistory(parts, history_claim, deployment);
  }
  objects.emplace_back(Kind::kDeployment, std::move(deployment));
  return objects;
}

}  // namespace heliostat
