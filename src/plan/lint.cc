#include "plan/lint.h"

#include <algorithm>

#include "api/cluster_spec.h"
#include "api/job_spec.h"
#include "api/labels.h"
#include "plan/light_arguments.h"
#include "plan/multi_host.h"
#include "plan/resources.h"

namespace heliostat {
namespace {

// Each is given the `spec` of its kind.
struct Rule {
  std::string_view name;
  void (*check)(const Field& spec);
};

// Nothing unless it is of the form 2x4x4.
std::optional<int64_t> ChipsIn(const std::string& topology) {
  int64_t chips = 1;
  for (const std::string& side : Split(topology, 'x')) {
    const int64_t length = ParseInt(side).value_or(0);
    if (length < 1 || length > 1024 || chips > INT32_MAX) return std::nullopt;
    chips *= length;
  }
  return topology.empty() ? std::nullopt : std::optional(chips);
}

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
    field["numOfHosts"].Report("a {} slice at {} a pod has {}, not {}{}; set {}", topology,
                               Count(chips_per_pod, "chip"), Count(hosts, "host"), group.hosts,
                               counts_hosts ? ", and `replicas` counts slices" : "", fix);
  }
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

void CheckEscapes(const Field& spec) {
  const SubmissionMode mode = JobSpec::Read(spec).mode;
  if (mode != SubmissionMode::kK8sJob && mode != SubmissionMode::kSidecar) return;
  if (spec["submitterPodTemplate"]["spec"]["containers"][0]["command"][0].exists()) return;
  const std::string entrypoint = spec["entrypoint"].Text();
  for (const std::string_view escape : {"\\;", "\\&\\&", "\\|\\|"}) {
    if (!entrypoint.contains(escape) || (escape == "\\;" && entrypoint.contains(" -exec")))
      continue;
    spec["entrypoint"].Report(
        "`{}` looks meant for KubeRay's submitter, whose shell parses the entrypoint first. Here "
        "it reaches Ray as written: remove the backslashes, or set the annotation {}: kuberay",
        escape, annotation::kEntrypointParsing);
    return;
  }
}

void CheckLightArguments(const Field& spec) {
  const std::optional<Result<JsonObject>> light = ReadLightArguments(spec);
  if (!light || !*light) return;
  constexpr std::pair<std::string_view, std::string_view> kCounterparts[] = {
      {"runtimeEnvYAML", "runtime_env"},
      {"metadata", "metadata"},
      {"entrypointResources", "entrypoint_resources"},
      {"entrypointNumCpus", "entrypoint_num_cpus"},
      {"entrypointNumGpus", "entrypoint_num_gpus"}};
  for (const auto& [field, argument] : kCounterparts) {
    if (spec[field].exists() && !(*light)->contains(argument))
      spec[field].Report("is ignored, since the submitter's `args` are the job; repeat it there");
  }
}

void Apply(std::initializer_list<Rule> rules, JsonView object, const Strings& path,
           std::vector<Advice>& advice) {
  for (const Rule& rule : rules) {
    Problems problems;
    Field spec(object, problems);
    for (const std::string& step : path) spec = spec[step];
    rule.check(spec);
    for (Problem& problem : problems) advice.push_back({rule.name, std::move(problem)});
  }
}

void ApplyClusterRules(JsonView object, const Strings& path, std::vector<Advice>& advice) {
  Apply({{"TpuTopologyMismatch", CheckTopology}, {"HeadTakesTasks", CheckHeadCpus}}, object, path,
        advice);
}

}  // namespace

std::vector<Advice> LintJob(JsonView job) {
  std::vector<Advice> advice;
  if (job["metadata"]["annotations"][annotation::kEntrypointParsing].Text().empty()) {
    Apply({{"EscapedEntrypoint", CheckEscapes}}, job, {"spec"}, advice);
  }
  Apply({{"IgnoredBesideArguments", CheckLightArguments}}, job, {"spec"}, advice);
  return advice;
}

std::vector<Advice> LintCluster(JsonView cluster) {
  std::vector<Advice> advice;
  ApplyClusterRules(cluster, {"spec"}, advice);
  return advice;
}

std::vector<Advice> Lint(Kind kind, JsonView object) {
  if (kind == Kind::kRayCluster) return LintCluster(object);
  if (kind != Kind::kRayJob) return {};
  std::vector<Advice> advice = LintJob(object);
  if (JobSpec::Read(object["spec"]).owns_cluster())
    ApplyClusterRules(object, {"spec", "rayClusterSpec"}, advice);
  return advice;
}

}  // namespace heliostat
