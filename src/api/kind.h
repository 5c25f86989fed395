#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace heliostat {

// The kinds of object that we read or write.
enum class Kind : uint8_t {
  kRayJob,
  kRayCluster,
  kRayService,
  kRayCronJob,
  kPod,
  kService,
  kConfigMap,
  kSecret,
  kServiceAccount,
  kJob,
  kIngress,
  kRole,
  kRoleBinding,
  kEvent,
  kLease,
  kNamespace,
  kDeployment,
  kClusterRole,
  kClusterRoleBinding,
  kCustomResourceDefinition,
  kNode,
  kAdmissionPolicy,
  kAdmissionPolicyBinding,
  kAccessProof,
  kLimitRange,
  kPersistentVolumeClaim,
  kStorageClass,
  kGateway,
  kHttpRoute,
  kNetworkPolicy,
  kOpenShiftRoute,
  kRuntimeClass,
  kVolcanoPodGroup,
  kCoschedulingPodGroup,
  kPodGroup,
  kWorkload,
  kValidatingWebhookConfiguration,
};

struct KindInfo {
  std::string_view api_version;
  std::string_view name;
  std::string_view plural;
};

const KindInfo& InfoOf(Kind kind);
inline std::string_view NameOf(Kind kind) { return InfoOf(kind).name; }

// Finds a kind by its name alone. Other API groups reuse names such as Job and Service, so an
// object's kind is found with KindOf.
std::optional<Kind> KindNamed(std::string_view name);
// Finds the kind with this name in the API group of `api_version`, whatever the version.
std::optional<Kind> KindOf(std::string_view api_version, std::string_view name);
std::optional<Kind> KindAt(std::string_view api_version, std::string_view plural);

// The kinds that Heliostat runs, and has a CustomResourceDefinition for.
inline constexpr std::array kRayKinds = {Kind::kRayCluster, Kind::kRayJob, Kind::kRayCronJob,
                                         Kind::kRayService};
// The kinds that the commands read from manifests, in the order in which they are applied.
inline constexpr std::array kManifestKinds = {Kind::kSecret,     Kind::kConfigMap,
                                              Kind::kRayCluster, Kind::kRayService,
                                              Kind::kRayCronJob, Kind::kRayJob};
inline bool IsManifestKind(Kind kind) { return std::ranges::count(kManifestKinds, kind) > 0; }

}  // namespace heliostat
