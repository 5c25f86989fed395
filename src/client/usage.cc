#include "client/usage.h"

#include <cmath>

#include "api/cluster/spec.h"
#include "api/job/spec.h"
#include "base/quantity.h"
#include "client/history_client.h"
#include "plan/pods/resources.h"
#include "store/usage_reader.h"

namespace heliostat {
namespace {

constexpr double kNearLimit = 0.9;

ResourceUsage ReadResourceList(JsonView list) {
  ResourceUsage amounts;
  for (const auto& [name, text] : list.Fields()) {
    const std::optional<Quantity> amount = ReadAmount(text);
    if (amount && (name == measure::kCpu || name == measure::kMemory || IsGpuResource(name)))
      amounts[IsGpuResource(name) ? measure::kGpu : std::string(name)] += amount->ToDouble();
  }
  return amounts;
}

double AmountIn(const ResourceUsage& usage, std::string_view name) {
  const auto found = usage.find(name);
  return found == usage.end() ? 0 : found->second;
}

// What Ray reports of a pod's size fills in for what a manifest does not limit.
GroupResources ResourcesOf(const UsageReport& report, const std::string& group) {
  const auto found = report.asked.find(group);
  GroupResources resources = found == report.asked.end() ? GroupResources() : found->second;
  const ResourceUsage& capacity = report.series.groups.at(group).capacity;
  resources.limits.insert(capacity.begin(), capacity.end());
  return resources;
}

std::optional<std::string> DescribeIdleGpus(const UsageSeries& series) {
  // A job may take this long to load its data before it uses a GPU.
  constexpr Duration kShortestWatch = 1min;
  constexpr double kIdle = 0.05;
  double busy = 0;
  double samples = 0;
  std::optional<Time> first;
  for (const UsageSeries::Point& point : series.points) {
    if (!point.used.contains(measure::kGpu)) continue;
    first = first.value_or(point.at);
    busy += AmountIn(point.used, measure::kGpu) * static_cast<double>(point.samples);
    samples += static_cast<double>(point.samples);
  }
  if (!first || series.end - *first < kShortestWatch) return std::nullopt;
  const Duration watched = series.end - *first;
  const std::string advice =
      "Check that its tasks ask for num_gpus, and that its data arrives fast enough.";
  double gpus = 0;
  for (const auto& [group, peaks] : series.groups) gpus += AmountIn(peaks.capacity, measure::kGpu);
  if (const double share = busy / samples / std::max(gpus, 1.0); share < kIdle) {
    return Format("The job left its GPUs idle: they were {:.0f}% busy over {}. {}", 100 * share,
                  FormatDuration(watched), advice);
  }
  for (const auto& [group, peaks] : series.groups) {
    if (peaks.used.contains(measure::kGpu) && AmountIn(peaks.used, measure::kGpu) < kIdle)
      return Format("The job left the GPUs of group {} idle for {}. {}", group,
                    FormatDuration(watched), advice);
  }
  return std::nullopt;
}

}  // namespace

ResourcesByGroup ResourcesOfCluster(JsonView cluster_spec) {
  ResourcesByGroup groups;
  for (const GroupSpec& group : ClusterSpec::Read(cluster_spec, {}).Groups()) {
    const JsonView resources = group.ray_container()["resources"];
    GroupResources& asked = groups[group.name];
    asked = {ReadResourceList(resources["requests"]), ReadResourceList(resources["limits"]),
             group.DesiredPods()};
    // Kubernetes takes a limit for the request that is missing.
    asked.requests.insert(asked.limits.begin(), asked.limits.end());
  }
  return groups;
}

std::string FormatMeasure(const ResourceUsage& usage, std::string_view name) {
  if (!usage.contains(name)) return "";
  const double amount = AmountIn(usage, name);
  const bool is_bytes = name != measure::kCpu && name != measure::kGpu;
  return is_bytes ? FormatBytes(std::llround(amount))
                  : Format("{:g}", std::round(amount * 100) / 100);
}

Strings UsageReport::Notes() const {
  Strings notes;
  for (const auto& [group, peaks] : series.groups) {
    const ResourceUsage limits = ResourcesOf(*this, group).limits;
    const auto note = [&](const char* name, std::string_view what, std::string_view consequence) {
      if (!limits.contains(name) || AmountIn(peaks.used, name) < kNearLimit * limits.at(name))
        return;
      const bool is_over = AmountIn(peaks.used, name) > limits.at(name);
      notes.push_back(
          Format("A pod of group {} {} {}: {} of {}. {}", group, is_over ? "passed" : "came near",
                 what, FormatMeasure(peaks.used, name), FormatMeasure(limits, name), consequence));
    };
    note(measure::kMemory, "its memory limit",
         enforces_limits ? "Ray kills tasks at 95% of it."
                         : "On Kubernetes, Ray would kill tasks at 95% of it.");
    note(measure::kObjectStore, "the size of its object store",
         "Beyond that, Ray spills objects to disk.");
    note(measure::kGpuMemory, "the memory of its GPUs",
         "Some libraries reserve it all in advance.");
  }
  if (std::optional<std::string> idle = DescribeIdleGpus(series)) notes.push_back(*std::move(idle));
  return notes;
}

std::vector<Strings> UsageReport::Rows() const {
  std::vector<Strings> rows = {{"GROUP", "RESOURCE", "PEAK", "REQUEST", "LIMIT"}};
  for (const auto& [group, peaks] : series.groups) {
    const GroupResources resources = ResourcesOf(*this, group);
    for (const char* name : measure::kAll) {
      if (!peaks.used.contains(name)) continue;
      rows.push_back({group, name, FormatMeasure(peaks.used, name),
                      FormatMeasure(resources.requests, name),
                      FormatMeasure(resources.limits, name)});
    }
  }
  return rows;
}

ResourceUsage UsageReport::TotalRequests() const {
  ResourceUsage total;
  for (const auto& [group, resources] : asked) {
    for (const auto& [name, amount] : resources.requests)
      total[name] += amount * static_cast<double>(resources.pods);
  }
  return total;
}

Json UsageReport::ToJson() const {
  JsonArray groups;
  for (const auto& [group, peaks] : series.groups) {
    const GroupResources resources = ResourcesOf(*this, group);
    groups.push_back(JsonObject{{"name", group},
                                {"peak", heliostat::ToJson(peaks.used)},
                                {"requests", heliostat::ToJson(resources.requests)},
                                {"limits", heliostat::ToJson(resources.limits)}});
  }
  return JsonObject{{"groups", std::move(groups)},
                    {"notes", heliostat::ToJson(Notes())},
                    {"isShared", is_shared}};
}

Async<std::optional<UsageReport>> ReadUsageReport(Target& target, Object job, int64_t attempt) {
  HistoryClient history(target);
  CO_TRY_ASSIGN(UsageSeries series, co_await history.ReadUsage({job.ns(), job.uid(), attempt}));
  if (series.points.empty()) co_return std::nullopt;
  UsageReport report{.series = std::move(series),
                     .is_shared = !JobSpec::Read(job["spec"]).owns_cluster(),
                     .enforces_limits = target.settings().can.images};
  const Object shared = report.is_shared
                            ? (co_await ClusterOf(target, Kind::kRayJob, job)).value_or(Object())
                            : Object();
  report.asked = ResourcesOfCluster(shared ? shared["spec"] : job["spec"]["rayClusterSpec"]);
  co_return report;
}

Async<std::vector<PodUsage>> ReadLiveUsage(Target& target, Object cluster) {
  CO_TRY_ASSIGN(const std::unique_ptr<RayConnection> ray, co_await ConnectToRay(target, cluster));
  CO_TRY_ASSIGN(Objects pods, co_await target.PodsOf(cluster.key()));
  co_return co_await ReadUsage(target, ray->client, std::move(pods));
}

}  // namespace heliostat
