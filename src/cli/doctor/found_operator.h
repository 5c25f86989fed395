#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "api/core/object.h"

namespace heliostat {

// An operator in a cluster, as far as its Lease and its pod tell.
struct FoundOperator {
  enum class Vendor : uint8_t { kUnknown, kHeliostat, kKubeRay };

  // `key` names the pod or the Deployment that `pod_spec` is from. The spec may be absent.
  static FoundOperator Read(Key key, JsonView pod_spec);

  bool MayWatch(const std::string& ns) const;
  // Returns text such as "Heliostat's operator NAMESPACE/NAME".
  std::string Describe() const;

  Key key;
  Vendor vendor = Vendor::kUnknown;
  std::string account;             // Empty if its pod cannot be seen.
  std::optional<Strings> watched;  // Empty means all namespaces, and nullopt means unknown.
  std::optional<bool> elects;      // Whether leader election is on, if that is known.
  std::string lease_ns;
  bool uses_proxy = false;
  bool history_is_temporary = false;
  bool is_ready = false;  // Whether its Deployment has a ready pod.
  bool is_alive = false;
};

}  // namespace heliostat
