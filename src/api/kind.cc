#include "api/kind.h"

#include <algorithm>
#include <array>
#include <utility>

namespace heliostat {
namespace {

// The rows are in the order of the enumeration.
constexpr auto kKinds = std::to_array<KindInfo>({
    {"ray.io/v1", "RayJob", "rayjobs"},
    {"ray.io/v1", "RayCluster", "rayclusters"},
    {"ray.io/v1", "RayService", "rayservices"},
    {"ray.io/v1", "RayCronJob", "raycronjobs"},
    {"v1", "Pod", "pods"},
    {"v1", "Service", "services"},
    {"v1", "ConfigMap", "configmaps"},
    {"v1", "Secret", "secrets"},
    {"v1", "ServiceAccount", "serviceaccounts"},
    {"batch/v1", "Job", "jobs"},
    {"networking.k8s.io/v1", "Ingress", "ingresses"},
    {"rbac.authorization.k8s.io/v1", "Role", "roles"},
    {"rbac.authorization.k8s.io/v1", "RoleBinding", "rolebindings"},
    {"events.k8s.io/v1", "Event", "events"},
    {"coordination.k8s.io/v1", "Lease", "leases"},
    {"v1", "Namespace", "namespaces"},
    {"apps/v1", "Deployment", "deployments"},
    {"rbac.authorization.k8s.io/v1", "ClusterRole", "clusterroles"},
    {"rbac.authorization.k8s.io/v1", "ClusterRoleBinding", "clusterrolebindings"},
    {"apiextensions.k8s.io/v1", "CustomResourceDefinition", "customresourcedefinitions"},
    {"v1", "Node", "nodes"},
    {"admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicy", "validatingadmissionpolicies"},
    {"admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicyBinding",
     "validatingadmissionpolicybindings"},
    {"heliostat.internal/v1", "AccessProof", "accessproofs"},
    {"v1", "LimitRange", "limitranges"},
    {"v1", "PersistentVolumeClaim", "persistentvolumeclaims"},
    {"storage.k8s.io/v1", "StorageClass", "storageclasses"},
    {"gateway.networking.k8s.io/v1", "Gateway", "gateways"},
    {"gateway.networking.k8s.io/v1", "HTTPRoute", "httproutes"},
    {"networking.k8s.io/v1", "NetworkPolicy", "networkpolicies"},
    {"route.openshift.io/v1", "Route", "routes"},
    {"node.k8s.io/v1", "RuntimeClass", "runtimeclasses"},
    {"scheduling.volcano.sh/v1beta1", "PodGroup", "podgroups"},
    {"scheduling.x-k8s.io/v1alpha1", "PodGroup", "podgroups"},
    {"scheduling.k8s.io/v1alpha2", "PodGroup", "podgroups"},
    {"scheduling.k8s.io/v1alpha2", "Workload", "workloads"},
    {"admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration",
     "validatingwebhookconfigurations"},
});

template <typename Predicate>
std::optional<Kind> FindKind(Predicate matches) {
  const auto found = std::ranges::find_if(kKinds, matches);
  if (found == kKinds.end()) return std::nullopt;
  return static_cast<Kind>(found - kKinds.begin());
}

}  // namespace

const KindInfo& InfoOf(Kind kind) { return kKinds.at(std::to_underlying(kind)); }

std::optional<Kind> KindNamed(std::string_view name) {
  return FindKind([&](const KindInfo& info) { return info.name == name; });
}

std::optional<Kind> KindOf(std::string_view api_version, std::string_view name) {
  const auto group = [](std::string_view text) { return text.substr(0, text.find('/') + 1); };
  return FindKind([&](const KindInfo& info) {
    return info.name == name && group(info.api_version) == group(api_version);
  });
}

std::optional<Kind> KindAt(std::string_view api_version, std::string_view plural) {
  return FindKind([&](const KindInfo& info) {
    return info.api_version == api_version && info.plural == plural;
  });
}

}  // namespace heliostat
