#include "client/quick_job.h"

#include "api/cluster/spec.h"
#include "api/core/object.h"
#include "api/labels.h"
#include "base/quantity.h"
#include "base/version.h"
#include "plan/pods/container.h"

namespace heliostat {
namespace {

// `authOptions` needs `rayVersion`, which is known only from the tag of an official image. Any
// other image gets our annotation instead, which is harmless if its Ray is too old for tokens.
void RequireToken(Json& object, Json& spec) {
  const ClusterSpec cluster = ClusterSpec::Read(spec, {});
  const std::optional<RayVersion> version = cluster.RayVersionOf(cluster.head);
  if (!version) {
    At(object, {"metadata", "annotations", annotation::kTokenAuth}) = "true";
  } else if (*version >= kFirstRayWithTokens) {
    At(spec, {"rayVersion"}) = Format("{}.{}.0", version->major, version->minor);
    At(spec, {"authOptions", "mode"}) = "token";
  }
}

Json QuickGroup(const QuickCluster& sizes, std::string_view container_name, bool does_the_work) {
  Json container =
      JsonObject{{"name", container_name},
                 {"image", sizes.image.empty() ? QuickCluster::DefaultImage() : sizes.image}};
  Json group = JsonObject{{"rayStartParams", JsonObject()}};
  const std::optional<Quantity> cpus = Quantity::Parse(sizes.cpus);
  // Ray counts whole CPUs, and a task takes one by default.
  if (cpus || sizes.workers.value_or(0) > 0)
    At(group, {"rayStartParams", "num-cpus"}) =
        std::to_string(does_the_work ? (cpus ? cpus->RoundUp() : 1) : 0);
  if (does_the_work && cpus) At(container, {"resources", "requests", "cpu"}) = cpus->Canonical();
  if (does_the_work && sizes.gpus)
    At(container, {"resources", "limits", "nvidia.com/gpu"}) = std::to_string(*sizes.gpus);
  if (does_the_work && !sizes.memory.empty()) {
    for (const char* list : {"requests", "limits"})
      At(container, {"resources", list, "memory"}) = sizes.memory;
  }
  FirstContainer(At(group, {"template", "spec"})) = std::move(container);
  return group;
}

}  // namespace

std::string QuickCluster::DefaultImage() { return Format("rayproject/ray:{}", kDefaultRayVersion); }

Result<> QuickCluster::Check() const {
  if (!cpus.empty() && !Quantity::Parse(cpus))
    return Fail(Code::kInvalid, "--cpus takes a number such as 4 or 0.5, not \"{}\"", cpus);
  // A bare number would be bytes, and "512m" thousandths of a byte.
  constexpr int64_t kLeastBytes = int64_t{1} << 20U;
  if (!memory.empty() && Quantity::Parse(memory).value_or(Quantity()).RoundUp() < kLeastBytes)
    return Fail(Code::kInvalid, "--memory takes an amount such as 4Gi or 512Mi, not \"{}\"",
                memory);
  return {};
}

Json QuickCluster::ToManifest(Kind kind, bool with_token) const {
  Json cluster;
  const int64_t count = workers.value_or(0);
  At(cluster, {"headGroupSpec"}) = QuickGroup(*this, "ray-head", count == 0);
  if (count > 0) {
    Json worker_group = JsonObject{{"groupName", "workers"}, {"replicas", count}};
    CopyFields(worker_group, QuickGroup(*this, "ray-worker", true), "rayStartParams template");
    Append(cluster, "workerGroupSpecs", std::move(worker_group));
  }
  Json object = NewObject(kind, {});
  if (with_token) RequireToken(object, cluster);
  if (kind == Kind::kRayCluster) {
    At(object, {"spec"}) = std::move(cluster);
    return object;
  }
  At(object, {"metadata", "generateName"}) = "run-";
  At(object, {"spec"}) = JsonObject{{"entrypoint", ""},
                                    {"shutdownAfterJobFinishes", true},
                                    {"rayClusterSpec", std::move(cluster)}};
  return object;
}

Result<std::string> EntrypointOf(const Strings& command) {
  if (Trim(command.front()).empty()) return Fail(Code::kInvalid, "the command after `--` is empty");
  return command.size() == 1 ? command[0] : ShellJoin(command);
}

}  // namespace heliostat
