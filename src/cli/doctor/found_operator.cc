#include "cli/doctor/found_operator.h"

#include <algorithm>

#include "base/format.h"

namespace heliostat {
namespace {

// Parses flags as Go does: one dash or two, then `=VALUE` or the next word, or else "true".
StringMap FlagsOf(JsonView container) {
  StringMap flags;
  std::string open;
  for (const char* field : {"command", "args"}) {
    for (const std::string& word : container[field].TextItems()) {
      const std::string waiting = std::exchange(open, "");
      if (word.starts_with('-')) {
        const Halves halves =
            Cut(std::string_view(word).substr(word.starts_with("--") ? 2 : 1), "=");
        flags[std::string(halves.before)] = halves.found ? halves.after : "true";
        if (!halves.found) open = halves.before;
      } else if (!waiting.empty()) {
        flags[waiting] = word;
      }
    }
  }
  return flags;
}

// The image decides, and not the labels, since Heliostat can also run under KubeRay's chart.
FoundOperator::Vendor VendorOf(JsonView container) {
  const std::string image = container["image"].Text();
  if (image.contains("heliostat") || container["args"][0].Text() == "operator")
    return FoundOperator::Vendor::kHeliostat;
  return image.contains("kuberay") ? FoundOperator::Vendor::kKubeRay
                                   : FoundOperator::Vendor::kUnknown;
}

// A service mesh may put its own container first.
JsonView OperatorContainer(JsonView pod_spec) {
  for (const JsonView container : pod_spec["containers"].Items()) {
    if (VendorOf(container) != FoundOperator::Vendor::kUnknown) return container;
  }
  return pod_spec["containers"][0];
}

}  // namespace

FoundOperator FoundOperator::Read(Key key, JsonView pod_spec) {
  FoundOperator found{.key = std::move(key)};
  found.lease_ns = found.key.ns;
  if (!pod_spec.exists()) return found;
  const JsonView container = OperatorContainer(pod_spec);
  const StringMap flags = FlagsOf(container);
  found.vendor = VendorOf(container);
  found.account = pod_spec["serviceAccountName"].Text("default");
  found.history_is_temporary = Lookup(flags, "history-is-temporary") == "true";
  // A config file overrides the remaining flags, and cannot be read from here.
  if (flags.contains("config")) return found;
  found.elects = Lookup(flags, "enable-leader-election") != "false";
  found.uses_proxy = Lookup(flags, "use-kubernetes-proxy") == "true";
  // Kubernetes expands $(NAME) only as the container starts.
  if (const std::string ns = Lookup(flags, "leader-election-namespace");
      !ns.empty() && !ns.contains('$')) {
    found.lease_ns = ns;
  }
  if (const std::string namespaces = Lookup(flags, "watch-namespace"); !namespaces.contains('$')) {
    found.watched.emplace();
    for (const std::string& ns : Split(namespaces, ',')) found.watched->emplace_back(Trim(ns));
  }
  return found;
}

bool FoundOperator::MayWatch(const std::string& ns) const {
  return !watched || watched->empty() || std::ranges::count(*watched, ns) > 0;
}

std::string FoundOperator::Describe() const {
  const std::string_view whose = vendor == Vendor::kHeliostat ? "Heliostat's"
                                 : vendor == Vendor::kKubeRay ? "KubeRay's"
                                                              : "the";
  return Format("{} operator {}/{}", whose, key.ns, key.name);
}

}  // namespace heliostat
