// The addresses on a cluster's private network.
#pragma once

#include <string>
#include <string_view>

#include "api/core/object.h"

namespace heliostat {

inline constexpr std::string_view kPodSubnet = "10.213.0.0/24";
// The machine itself, and the way out. slirp4netns gives these two their numbers.
inline constexpr std::string_view kHostAddress = "10.213.0.2";
inline constexpr std::string_view kNameServer = "10.213.0.3";
// Where clouds keep their metadata. Pods have no route to it.
inline constexpr std::string_view kMetadataAddress = "169.254.169.254";

inline constexpr int kPodAddresses = 240;
// Of every pod that has no isolation.
inline constexpr std::string_view kLoopbackAddress = "127.0.0.1";

inline std::string_view HostAddressFor(std::string_view pod_address) {
  return pod_address == kLoopbackAddress ? kLoopbackAddress : kHostAddress;
}
// `index` is below kPodAddresses.
std::string PodAddress(int index);

// `name` as each of a pod's search domains would complete it.
Strings NamesInCluster(const std::string& name, const std::string& ns);

// The /etc/hosts that stands in for cluster DNS. Each of `pods` comes with its address.
std::string BuildHostsFile(const std::vector<std::pair<Object, std::string>>& pods,
                           const Objects& services);

}  // namespace heliostat
