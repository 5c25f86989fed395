#include "backends/local/addresses.h"

#include <algorithm>

#include "base/format.h"

namespace heliostat {
namespace {

void AddClusterName(const std::string& name, const std::string& ns, Strings& names) {
  std::ranges::move(NamesInCluster(name, ns), std::back_inserter(names));
}

bool Selects(const Object& service, const Object& pod) {
  const StringMap selector = service["spec"]["selector"].TextFields();
  for (const auto& [key, value] : selector) {
    if (pod.Label(key) != value) return false;
  }
  return !selector.empty() && service.ns() == pod.ns();
}

}  // namespace

std::string PodAddress(int index) { return Format("10.213.0.{}", 10 + index); }

Strings NamesInCluster(const std::string& name, const std::string& ns) {
  const std::string within = Format("{}.{}", name, ns);
  return {within + ".svc.cluster.local", within + ".svc", within, name};
}

std::string BuildHostsFile(const std::vector<std::pair<Object, std::string>>& pods,
                           const Objects& services) {
  std::string text = Format(
      "127.0.0.1 localhost\n::1 localhost ip6-localhost\n{} host.heliostat.internal\n"
      "{} metadata.google.internal\n",
      kHostAddress, kMetadataAddress);
  std::string aliases;
  for (const auto& [pod, address] : pods) {
    const std::string hostname = pod["spec"]["hostname"].Text(pod.name());
    Strings names = {hostname};
    for (const Object& service : services) {
      if (!Selects(service, pod)) continue;
      if (pod["spec"]["subdomain"].Text() == service.name()) {
        AddClusterName(hostname + "." + service.name(), pod.ns(), names);
      }
      AddClusterName(service.name(), pod.ns(), names);
    }
    text += Format("{} {}\n", address, Join(names, " "));
    for (const JsonView alias : pod["spec"]["hostAliases"].Items()) {
      const std::string entry =
          alias["ip"].Text() + " " + Join(alias["hostnames"].TextItems(), " ");
      aliases += Join(Words(entry), " ") + "\n";
    }
  }
  return text + aliases;
}

}  // namespace heliostat
