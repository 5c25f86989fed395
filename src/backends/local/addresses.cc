#include "backends/local/addresses.h"

#include "api/core/selector.h"
#include "base/format.h"

namespace heliostat {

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
    text += Format("{} {}", address, hostname);
    const auto add_names = [&text, ns = pod.ns()](const std::string& name) {
      text += " " + Join(NamesInCluster(name, ns), " ");
    };
    for (const Object& service : services) {
      if (!Selects(service, pod)) continue;
      if (pod["spec"]["subdomain"].Text() == service.name())
        add_names(hostname + "." + service.name());
      add_names(service.name());
    }
    text += "\n";
    for (const JsonView alias : pod["spec"]["hostAliases"].Items()) {
      const std::string entry =
          alias["ip"].Text() + " " + Join(alias["hostnames"].TextItems(), " ");
      aliases += Join(Words(entry), " ") + "\n";
    }
  }
  return text + aliases;
}

}  // namespace heliostat
