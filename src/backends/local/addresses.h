// The addresses on a cluster's private network.
#pragma once

#include <string>
#include <string_view>

#include "api/core/object.h"

namespace heliostat {

inline constexpr std::string_view kPodSubnet = "10.213.0.0/24";
// slirp4netns fixes these two addresses. The first is both the host and the default gateway.
inline constexpr std::string_view kHostAddress = "10.213.0.2";
inline constexpr std::string_view kNameServer = "10.213.0.3";
// The address of cloud metadata services. Pods have no route to it.
inline constexpr std::string_view kMetadataAddress = "169.254.169.254";

inline constexpr int kPodAddresses = 240;
// Every pod has this address under isolation `none`.
inline constexpr std::string_view kLoopbackAddress = "127.0.0.1";

inline std::string_view HostAddressFor(std::string_view pod_address) {
  return pod_address == kLoopbackAddress ? kLoopbackAddress : kHostAddress;
}
// `index` must be less than kPodAddresses.
std::string PodAddress(int index);

// Returns `name` both alone and completed with each of a pod's DNS search domains.
Strings NamesInCluster(const std::string& name, const std::string& ns);

// Returns the /etc/hosts that replaces cluster DNS. `pods` pairs each pod with its address.
std::string BuildHostsFile(const std::vector<std::pair<Object, std::string>>& pods,
                           const Objects& services);

}  // namespace heliostat
