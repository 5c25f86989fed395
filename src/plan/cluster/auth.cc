#include "plan/cluster/auth.h"

#include <set>

#include "api/labels.h"
#include "base/format.h"
#include "plan/cluster/rbac.h"
#include "plan/pods/container.h"

namespace heliostat {
namespace {

constexpr std::string_view kAuthMode = "RAY_AUTH_MODE";
constexpr std::string_view kTokenVolume = "ray-token";

// Local pods do not run their images, so the local backend sets these defaults instead.
bool MayWantTokenByDefault(const Cluster& cluster) {
  constexpr RayVersion kFirst{2, 61};
  return cluster.settings.can.images &&
         cluster.spec.RayVersionOf(cluster.spec.head).value_or(kFirst) >= kFirst;
}

bool RayMayHaveTokens(const Cluster& cluster) {
  return cluster.spec.RayVersionOf(cluster.spec.head).value_or(kFirstRayWithTokens) >=
         kFirstRayWithTokens;
}

JsonView AuthModeInHeadTemplate(const Cluster& cluster) {
  return cluster.spec.head.ray_container()["env"].Find("name", kAuthMode);
}

}  // namespace

std::vector<Action> TokenObjects(const Cluster& cluster) {
  if (cluster.TokenSecretName().empty() || cluster.spec.kubernetes_tokens ||
      !cluster.spec.fields["authOptions"]["secretName"].Text().empty())
    return {};
  Action secret = Action::Create(
      Kind::kSecret,
      cluster.NewChild(Kind::kSecret, cluster.TokenSecretName(), cluster.ChildLabels()), "Secret",
      "Ray needs a token");
  secret.content = SecretContent::kToken;
  return {std::move(secret)};
}

std::vector<Action> KubernetesTokenObjects(const Cluster& cluster) {
  if (!cluster.spec.kubernetes_tokens) return {};
  const std::string name = cluster.TokenSecretName();
  std::vector<Action> actions;
  const auto add = [&](Kind kind, Json object) {
    actions.push_back(Action::Create(kind, std::move(object), std::string(NameOf(kind)),
                                     "enableK8sTokenAuth is set"));
  };
  add(Kind::kServiceAccount, cluster.NewChild(Kind::kServiceAccount, name, cluster.ChildLabels()));

  Json secret = cluster.NewChild(Kind::kSecret, name, cluster.ChildLabels());
  At(secret, {"type"}) = kAccountTokenType;
  At(secret, {"metadata", "annotations", "kubernetes.io/service-account.name"}) = name;
  add(Kind::kSecret, std::move(secret));

  Json rule = PolicyRule("ray.io", "rayclusters", "ray:write");
  At(rule, {"resourceNames"}) = ToJson(Strings{cluster.name});
  Json role = cluster.NewChild(Kind::kRole, name, cluster.ChildLabels());
  Append(role, "rules", std::move(rule));
  add(Kind::kRole, std::move(role));

  add(Kind::kRoleBinding, BuildRoleBinding(cluster, name, name, name));
  std::set<std::string> accounts;
  for (const GroupSpec& group : cluster.spec.Groups())
    accounts.insert(group.pod_spec()["serviceAccountName"].Text());
  // Every pod of the namespace may run as `default`, so only the user may give it this right.
  accounts.erase("default");
  accounts.erase("");
  for (const std::string& account : accounts)
    add(Kind::kRoleBinding,
        BuildRoleBinding(cluster, Format("{}-{}", name, account), name, account));
  return actions;
}

void AddAuthVariables(const Cluster& cluster, Json& container) {
  if (!cluster.spec.kubernetes_tokens) {
    AddClientAuthVariables(cluster, container);
    return;
  }
  AddDefaultVariable(container, Variable(kAuthMode, "token"));
  AddDefaultVariable(container, Variable("RAY_ENABLE_K8S_TOKEN_AUTH", "true"));
  MountReadOnly(container, kTokenVolume, "/var/run/secrets/ray.io/serviceaccount");
}

void AddClientAuthVariables(const Cluster& cluster, Json& container) {
  if (cluster.spec.token_auth) {
    AddDefaultVariable(container, Variable(kAuthMode, "token"));
    Json token = JsonObject{{"name", "RAY_AUTH_TOKEN"}};
    At(token, {"valueFrom", "secretKeyRef"}) =
        JsonObject{{"name", cluster.TokenSecretName()},
                   {"key", cluster.spec.kubernetes_tokens ? kAccountTokenKey : kTokenKey}};
    AddDefaultVariable(container, std::move(token));
  } else if (cluster.spec.fields["authOptions"]["mode"].Text() == "disabled") {
    AddDefaultVariable(container, Variable(kAuthMode, "disabled"));
  } else if (MayWantTokenByDefault(cluster) && !HasVariable(container, "RAY_AUTH_TOKEN") &&
             !HasVariable(container, "RAY_AUTH_TOKEN_PATH")) {
    SetUnlessGiven(container, kAuthMode, "disabled", "$RAY_AUTH_TOKEN$RAY_AUTH_TOKEN_PATH");
  }
}

void AddTokenVolume(const Cluster& cluster, Json& pod_spec) {
  if (!cluster.spec.kubernetes_tokens ||
      JsonView(pod_spec)["volumes"].Find("name", kTokenVolume).exists())
    return;
  Json source;
  At(source, {"serviceAccountToken", "path"}) = "token";
  Json volume = JsonObject{{"name", kTokenVolume}};
  Append(At(volume, {"projected"}), "sources", std::move(source));
  Append(pod_spec, "volumes", std::move(volume));
}

bool GetsDefaultToken(const Cluster& cluster) {
  return cluster.settings.default_token_auth &&
         cluster.spec.fields["authOptions"]["mode"].Text().empty() &&
         cluster.object.Annotation(annotation::kTokenAuth).empty() &&
         !AuthModeInHeadTemplate(cluster).exists() && RayMayHaveTokens(cluster);
}

bool IsOpen(const Cluster& cluster) {
  const JsonView own = AuthModeInHeadTemplate(cluster);
  const bool asks_for_token =
      own.exists() ? Lower(own["value"].Text("token")) == "token" : cluster.spec.token_auth;
  return !(asks_for_token && RayMayHaveTokens(cluster)) &&
         !Restricts(cluster.spec.fields["networkPolicy"], "Ingress");
}

}  // namespace heliostat
