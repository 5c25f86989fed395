#include "client/quick_job.h"

#include "api/cluster/spec.h"
#include "api/core/object.h"
#include "api/labels.h"
#include "base/version.h"
#include "plan/pods/container.h"

namespace heliostat {
namespace {

// `authOptions` needs `rayVersion`, which is known only from the tag of an official image. Any
// other image gets our annotation instead, which is harmless if its Ray is too old for tokens.
void RequireToken(Json& job) {
  Json& spec = At(job, {"spec", "rayClusterSpec"});
  const ClusterSpec cluster = ClusterSpec::Read(spec, {});
  const std::optional<RayVersion> version = cluster.RayVersionOf(cluster.head);
  if (!version) {
    At(job, {"metadata", "annotations", annotation::kTokenAuth}) = "true";
  } else if (*version >= kFirstRayWithTokens) {
    At(spec, {"rayVersion"}) = Format("{}.{}.0", version->major, version->minor);
    At(spec, {"authOptions", "mode"}) = "token";
  }
}

}  // namespace

std::string QuickJob::DefaultImage() { return Format("rayproject/ray:{}", kDefaultRayVersion); }

Result<Json> QuickJob::ToManifest(bool with_token) const {
  if (Trim(command.front()).empty()) return Fail(Code::kInvalid, "the command after `--` is empty");
  const auto group = [&](std::string_view name, bool does_the_work) {
    Json container = JsonObject{{"name", name}, {"image", image.empty() ? DefaultImage() : image}};
    Json spec = JsonObject{{"rayStartParams", JsonObject()}};
    if (!does_the_work || cpus || workers.value_or(0) > 0) {
      At(spec, {"rayStartParams", "num-cpus"}) =
          std::to_string(does_the_work ? cpus.value_or(1) : 0);
    }
    if (does_the_work && cpus)
      At(container, {"resources", "requests", "cpu"}) = std::to_string(*cpus);
    if (does_the_work && gpus)
      At(container, {"resources", "limits", "nvidia.com/gpu"}) = std::to_string(*gpus);
    FirstContainer(At(spec, {"template", "spec"})) = std::move(container);
    return spec;
  };

  // One word is a shell command, as an entrypoint is. Several are a program and its arguments.
  const std::string entrypoint = command.size() == 1 ? command[0] : ShellJoin(command);
  Json job = NewObject(Kind::kRayJob, {});
  At(job, {"metadata", "generateName"}) = "run-";
  At(job, {"spec"}) = JsonObject{{"entrypoint", entrypoint}, {"shutdownAfterJobFinishes", true}};
  Json& cluster = At(job, {"spec", "rayClusterSpec"});
  const int64_t count = workers.value_or(0);
  At(cluster, {"headGroupSpec"}) = group("ray-head", count == 0);
  if (count > 0) {
    Json worker_group = JsonObject{{"groupName", "workers"}, {"replicas", count}};
    CopyFields(worker_group, group("ray-worker", true), "rayStartParams template");
    Append(cluster, "workerGroupSpecs", std::move(worker_group));
  }
  if (with_token) RequireToken(job);
  return job;
}

}  // namespace heliostat
