#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace heliostat {

// The kinds of object that we read or write.
enum class Kind : uint8_t {
  kRayJob,
  kRayCluster,
  kRayService,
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
};

struct KindInfo {
  std::string_view api_version;
  std::string_view name;
  std::string_view plural;
};

const KindInfo& InfoOf(Kind kind);
inline std::string_view NameOf(Kind kind) { return InfoOf(kind).name; }

std::optional<Kind> KindNamed(std::string_view name);
std::optional<Kind> KindAt(std::string_view api_version, std::string_view plural);

}  // namespace heliostat
