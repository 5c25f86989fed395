#include <algorithm>

#include "api/cluster/spec.h"
#include "plan/lint/rules.h"
#include "plan/pods/multi_host.h"
#include "plan/pods/resources.h"

namespace heliostat::lint {
namespace {

// Returns nullopt unless `topology` has the form 2x4x4.
std::optional<int64_t> ChipsIn(const std::string& topology) {
  int64_t chips = 1;
  for (const std::string& side : Split(topology, 'x')) {
    const int64_t length = ParseInt(side).value_or(0);
    if (length < 1 || length > 1024 || chips > INT32_MAX) return std::nullopt;
    chips *= length;
  }
  return topology.empty() ? std::nullopt : std::optional(chips);
}

bool HasAccelerators(const GroupSpec& group) {
  const auto is_accelerator = [](const auto& entry) {
    const std::string name = Lower(entry.first);
    return (IsGpuResource(name) || name.ends_with("tpu") || name.contains("neuron")) &&
           ReadAmount(entry.second);
  };
  const JsonView params = group.fields["rayStartParams"];
  return TpuChipsPerPod(group) > 0 || ReadAmount(params["num-gpus"]) ||
         params["resources"].Text().contains("TPU") ||
         std::ranges::any_of(group.fields["resources"].Fields(), is_accelerator) ||
         std::ranges::any_of(group.ray_container()["resources"]["limits"].Fields(), is_accelerator);
}

}  // namespace

void CheckTopology(const Field& spec) {
  int index = 0;
  for (const GroupSpec& group : ClusterSpec::Read(spec, {}).workers) {
    const Field field = spec["workerGroupSpecs"][index++];
    const int64_t chips_per_pod = TpuChipsPerPod(group);
    const std::string topology = group.pod_spec()["nodeSelector"][kTpuTopologySelector].Text();
    const std::optional<int64_t> chips = ChipsIn(topology);
    if (chips_per_pod == 0 || !chips) continue;
    const int64_t hosts = std::max<int64_t>(*chips / chips_per_pod, 1);
    if (hosts == group.hosts) continue;
    const bool counts_hosts = group.hosts == 1 && group.replicas > 0 && group.replicas % hosts == 0;
    std::string fix = Format("numOfHosts: {}", hosts);
    for (const char* name : {"replicas", "minReplicas", "maxReplicas"}) {
      const int64_t count = field[name].Int().value_or(0);
      if (counts_hosts && count > 0 && count < kUnlimitedReplicas)
        fix += Format(", {}: {}", name, (count + hosts - 1) / hosts);
    }
    field["numOfHosts"].Report("a {} slice with {} per pod has {}, not {}{}; set {}", topology,
                               Count(chips_per_pod, "chip"), Count(hosts, "host"), group.hosts,
                               counts_hosts ? ", and `replicas` counts slices" : "", fix);
  }
}

void CheckHeadCpus(const Field& spec) {
  const ClusterSpec cluster = ClusterSpec::Read(spec, {});
  const Field head = spec["headGroupSpec"];
  const auto is_no_cpus = [](const auto& entry) {
    return Lower(entry.first) == "cpu" && !ReadAmount(entry.second);
  };
  const auto accelerated = std::ranges::find_if(cluster.workers, HasAccelerators);
  if (accelerated == cluster.workers.end() || HasAccelerators(cluster.head) ||
      head["rayStartParams"]["num-cpus"].Text() == "0" ||
      std::ranges::any_of(head["resources"].Fields(), is_no_cpus)) {
    return;
  }
  // A group with `resources` may not have num-cpus as well.
  const bool has_resources = !head["resources"].Fields().empty();
  head[has_resources ? "resources" : "rayStartParams"].Report(
      "group {} has accelerators, but the head offers CPUs, so tasks that ask for no accelerator "
      "land on the head; set {}: \"0\"",
      accelerated->name, has_resources ? "CPU" : "num-cpus");
}

}  // namespace heliostat::lint
