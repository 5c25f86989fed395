#include "daemons/operator/installation.h"

#include <algorithm>

#include "base/json/merge_patch.h"
#include "base/json/text.h"
#include "base/yaml/reader.h"
#include "plan/pods/container.h"

namespace heliostat {
namespace {

constexpr const char* kLeaderName = "heliostat-leader";

// The Helm chart reads the same file.
constexpr std::string_view kFixedParts =
#include "embedded/fixed.yaml.inc"
    ;

Json FixedPart(std::string_view name) {
  const auto documents = ReadYaml(kFixedParts);
  CHECK(documents.has_value());
  return JsonView(documents->front().value)[name].json();
}

constexpr std::string_view kHistoryParts =
#include "embedded/history.yaml.inc"
    ;
constexpr std::string_view kWebhookParts =
#include "embedded/webhook.yaml.inc"
    ;

Json FillIn(std::string_view parts, const Installation& installation) {
  std::string text(parts);
  JsonArray callers;
  for (const std::string& group : installation.history_callers)
    callers.push_back(
        JsonObject{{"apiGroup", "rbac.authorization.k8s.io"}, {"kind", "Group"}, {"name", group}});
  const std::pair<std::string, std::string> values[] = {{"$NAMESPACE", installation.ns},
                                                        {"$ACCOUNT", kOperatorName},
                                                        {"$CALLERS", WriteJson(callers)}};
  for (const auto& [mark, value] : values) {
    for (size_t at = 0; (at = text.find(mark, at)) != std::string::npos; at += value.size())
      text.replace(at, mark.size(), value);
  }
  const auto documents = ReadYaml(text);
  CHECK(documents.has_value());
  return documents->front().value;
}

std::vector<std::pair<Kind, Json>> ObjectsIn(JsonView parts) {
  std::vector<std::pair<Kind, Json>> objects;
  for (const JsonView object : parts["objects"].Items())
    objects.emplace_back(KindNamed(object["kind"].Text()).value(), object.json());
  return objects;
}

void AddHistory(const Installation& installation, Json& deployment) {
  const Json all_parts = FillIn(kHistoryParts, installation);
  const JsonView parts = all_parts;
  const bool is_persistent = installation.history != Installation::History::kEmptyDir;
  if (is_persistent) CopyFields(At(deployment, {"spec"}), parts, "strategy");
  Json& pod = At(deployment, {"spec", "template", "spec"});
  ApplyMergePatch(FirstContainer(pod), parts["container"].json());
  AppendAll(FirstContainer(pod), "args", parts["args"]);
  if (!is_persistent) {
    Append(FirstContainer(pod), "args", "--history-is-temporary");
    Append(pod, "volumes", JsonObject{{"name", "history"}, {"emptyDir", JsonObject()}});
    return;
  }
  const std::string claim = installation.history == Installation::History::kOurClaim
                                ? kHistoryClaim
                                : installation.users_claim;
  Append(
      pod, "volumes",
      JsonObject{{"name", "history"}, {"persistentVolumeClaim", JsonObject{{"claimName", claim}}}});
  if (installation.sets_fs_group) At(pod, {"securityContext"}) = parts["podSecurityContext"].json();
}

Json Named(Kind kind, const std::string& ns, const std::string& name) {
  return NewObject(kind, {ns, name}, {{"app.kubernetes.io/name", kOperatorName}});
}

// Adds a role and its binding in `ns`, or cluster-wide if `ns` is empty.
void Grant(const Installation& installation, const std::string& ns, const std::string& name,
           std::string_view rules, std::vector<std::pair<Kind, Json>>& objects) {
  const Kind role_kind = ns.empty() ? Kind::kClusterRole : Kind::kRole;
  const Kind binding_kind = ns.empty() ? Kind::kClusterRoleBinding : Kind::kRoleBinding;
  Json role = Named(role_kind, ns, name);
  At(role, {"rules"}) = FixedPart(rules);
  if (ns.empty()) AppendAll(role, "rules", FixedPart("clusterRules"));
  Json binding = Named(binding_kind, ns, name);
  At(binding, {"roleRef"}) = JsonObject{
      {"apiGroup", "rbac.authorization.k8s.io"}, {"kind", NameOf(role_kind)}, {"name", name}};
  Append(binding, "subjects",
         JsonObject{
             {"kind", "ServiceAccount"}, {"name", kOperatorName}, {"namespace", installation.ns}});
  objects.emplace_back(role_kind, std::move(role));
  objects.emplace_back(binding_kind, std::move(binding));
}

Json BuildDeployment(const Installation& installation) {
  Strings arguments = {"operator", "--enable-metrics",
                       "--submitter-image=" + installation.submitter_image};
  if (!installation.watched_namespaces.empty())
    arguments.push_back("--watch-namespace=" + Join(installation.watched_namespaces, ","));
  if (!installation.batch_scheduler.empty())
    arguments.push_back("--batch-scheduler=" + installation.batch_scheduler);
  if (installation.default_token_auth) arguments.emplace_back("--default-token-auth");
  Json container = FixedPart("container");
  At(container, {"image"}) = installation.image;
  At(container, {"args"}) = ToJson(arguments);
  At(container, {"resources"}) = FixedPart("resources");

  Json deployment = Named(Kind::kDeployment, installation.ns, kOperatorName);
  const Json labels = JsonView(deployment)["metadata"]["labels"].json();
  At(deployment, {"metadata", "labels"}) = FixedPart("deploymentLabels");
  At(deployment, {"spec", "replicas"}) = 1;
  At(deployment, {"spec", "selector", "matchLabels"}) = labels;
  At(deployment, {"spec", "template", "metadata"}) = FixedPart("outsideMesh");
  ApplyMergePatch(At(deployment, {"spec", "template", "metadata", "labels"}), labels);
  At(deployment, {"spec", "template", "spec", "serviceAccountName"}) = kOperatorName;
  FirstContainer(At(deployment, {"spec", "template", "spec"})) = std::move(container);
  return deployment;
}

}  // namespace

std::vector<std::pair<Kind, Json>> Installation::Objects() const {
  std::vector<std::pair<Kind, Json>> objects;
  objects.emplace_back(Kind::kNamespace, NewObject(Kind::kNamespace, {.name = ns}));
  objects.emplace_back(Kind::kServiceAccount, Named(Kind::kServiceAccount, ns, kOperatorName));
  for (const std::string& watched : watched_namespaces.empty() ? Strings{""} : watched_namespaces) {
    Grant(*this, watched, kOperatorName, "rules", objects);
  }
  Grant(*this, ns, kLeaderName, "leaderRules", objects);
  Json deployment = BuildDeployment(*this);
  if (has_webhook) {
    std::ranges::move(WebhookObjects(), std::back_inserter(objects));
    AppendAll(FirstContainer(At(deployment, {"spec", "template", "spec"})), "args",
              JsonView(FillIn(kWebhookParts, *this))["args"]);
  }
  if (history != History::kNone) {
    std::ranges::move(HistoryObjects(), std::back_inserter(objects));
    AddHistory(*this, deployment);
  }
  if (history == History::kOurClaim)
    objects.emplace_back(Kind::kPersistentVolumeClaim,
                         JsonView(FillIn(kHistoryParts, *this))["claim"].json());
  objects.emplace_back(Kind::kDeployment, std::move(deployment));
  return objects;
}

std::vector<std::pair<Kind, Json>> Installation::HistoryObjects() const {
  return ObjectsIn(FillIn(kHistoryParts, *this));
}

std::vector<std::pair<Kind, Json>> Installation::WebhookObjects() const {
  return ObjectsIn(FillIn(kWebhookParts, *this));
}

}  // namespace heliostat
