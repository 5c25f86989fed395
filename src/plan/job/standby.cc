#include "plan/job/standby.h"

#include <algorithm>

#include "api/core/conditions.h"
#include "api/core/name_rules.h"
#include "api/labels.h"
#include "api/validation.h"
#include "plan/job/steps.h"
#include "plan/job/warm_cluster.h"
#include "plan/references.h"
#include "plan/spec_hash.h"

namespace heliostat {
namespace {

constexpr Duration kDefaultStandbyTimeout = 1h;
// `kubectl apply` may update a ConfigMap just after it has created the job that mounts it. This
// leaves at least half a second for that, since creationTimestamp is rounded down.
constexpr Duration kApplyTime = 1500ms;
constexpr std::string_view kStandbySubject = "StandbyCluster";

int64_t WantedStandbyCount(const Object& object) {
  return ParseInt(object.Annotation(annotation::kStandbyClusters)).value_or(0);
}

// Whether the kubelet asks the registry what the tag means now, each time that it starts a pod.
bool FollowsItsTag(JsonView container) {
  const std::string image = container["image"].Text();
  const std::string_view tag = Cut(std::string_view(image).substr(image.rfind('/') + 1), ":").after;
  const bool pulls_by_default = tag.empty() || tag == "latest";
  return !image.contains('@') &&
         container["imagePullPolicy"].Text(pulls_by_default ? "Always" : "") == "Always";
}

// Returns why a cluster that is started ahead would differ from the job's own, or "" if it would
// not.
std::string ObstacleToStandby(const JobContext& ctx) {
  if (!ctx.spec.owns_cluster()) return "clusterSelector names the job's cluster";
  if (ctx.spec.mode == SubmissionMode::kSidecar) return "in SidecarMode, the head submits the job";
  if (ctx.spec.suspend) return "the job begins suspended, as Kueue's jobs do";
  const JsonView fields = ctx.spec.fields["rayClusterSpec"];
  const ClusterSpec spec = ClusterSpec::Read(fields, ctx.job.metadata()["annotations"]);
  for (const char* field : {"tlsOptions", "historyServerOptions"}) {
    if (fields[field].exists()) return Format("{} puts the job's name in its pods", field);
  }
  if (spec.fault_tolerant) return "fault-tolerant clusters might share their storage";
  if (spec.head.fields["headService"].exists()) return "the clusters' headService might collide";
  for (const GroupSpec& group : spec.Groups()) {
    for (const char* list : {"initContainers", "containers"}) {
      for (const JsonView container : group.pod_spec()[list].Items()) {
        if (!FollowsItsTag(container)) continue;
        return Format(
            "image {} is pulled for each pod, and may have changed; name its digest, or "
            "set imagePullPolicy to IfNotPresent",
            container["image"].Text());
      }
    }
  }
  return "";
}

// Returns a cluster for the job, without what only the one job or its one run would give it.
Json StandbyTemplate(const Object& job) {
  StringMap labels = job.metadata()["labels"].TextFields();
  labels.erase(std::string(label::kSweep));
  labels.erase(std::string(label::kClusterHash));
  Json cluster = NewObject(Kind::kRayCluster, {.ns = job.ns()}, labels);
  for (const auto& [key, value] : job.metadata()["annotations"].Fields()) {
    if (annotation::AffectsPods(key) && key != annotation::kScheduledTime)
      At(cluster, {"metadata", "annotations", key}) = value.json();
  }
  At(cluster, {"spec"}) = job["spec"]["rayClusterSpec"].json();
  QuoteFractions(Kind::kRayCluster, cluster);
  return cluster;
}

// Returns the versions of the ConfigMaps and Secrets that the pods read. The result is null if they
// cannot be read, and there is none while they are being looked up.
std::optional<Json> InputVersions(JobContext& ctx) {
  if (References(Kind::kRayJob, ctx.job.view()).empty()) return Json("");
  if (!ctx.world.answers) return Json();
  const Time applied = ctx.job.created() + kApplyTime;
  // The API server's clock may differ from ours, so a time far in the future is not waited for.
  if (applied <= ctx.world.now + kApplyTime && !HasPassed(ctx, applied)) return std::nullopt;
  const Question question{Topic::kInputVersions, ctx.job.key(), ctx.job.uid()};
  ctx.plan.questions.push_back(question);
  const Json* answer = ctx.world.answers(question);
  return answer == nullptr ? std::nullopt : std::optional(*answer);
}

// Returns the clusters of a shape that a job may take, the oldest first.
Objects FreeStandby(const World& world, const std::string& shape) {
  Objects clusters = world.list(Kind::kRayCluster, label::kStandby, shape);
  std::erase_if(clusters,
                [&](const Object& cluster) { return !IsUnownedAndFree(cluster, world.now); });
  std::ranges::sort(clusters, {}, [](const Object& cluster) {
    return std::pair(cluster.created(), cluster.name());
  });
  return clusters;
}

// The state of a cluster stays `ready` when it loses a pod, and its job would not wait for that
// pod.
bool HasLostPods(const Object& cluster) {
  const JsonView status = cluster["status"];
  const bool is_whole =
      ConditionHolds(status, condition::kHeadReady) &&
      status["readyWorkerReplicas"].Int() >= status["desiredWorkerReplicas"].Int();
  return (status["state"].exists() && !is_whole) ||
         !cluster.Annotation(annotation::kStartupDeaths).empty();
}

void WarnOfNoStandby(JobContext& ctx, std::string_view cause) {
  ctx.plan.warnings.push_back(
      {"NoStandbyCluster", Format("{} is ignored: {}", annotation::kStandbyClusters, cause)});
}

}  // namespace

std::string StandbyShapeOf(const Object& job) {
  const std::string stored = job.Annotation(annotation::kStandbyShape);
  const Halves halves = Cut(stored, "/");
  return halves.before == job.uid() ? std::string(halves.after) : "";
}

Object TakenStandby(const JobContext& ctx) {
  const std::string shape = StandbyShapeOf(ctx.job);
  if (shape.empty() || ctx.status.start_time) return {};
  for (const Object& cluster : ctx.world.list(Kind::kRayCluster, label::kStandby, shape)) {
    if (cluster.IsControlledBy(ctx.job)) return cluster;
  }
  return {};
}

bool TakeStandby(JobContext& ctx) {
  if (WantedStandbyCount(ctx.job) == 0 || !ctx.settings.can.images || ctx.status.start_time)
    return false;
  const std::string shape = StandbyShapeOf(ctx.job);
  if (shape.empty()) {
    if (const std::string obstacle = ObstacleToStandby(ctx); !obstacle.empty()) {
      WarnOfNoStandby(ctx, obstacle);
      return false;
    }
    const std::optional<Json> versions = InputVersions(ctx);
    if (versions && versions->is_null()) {
      WarnOfNoStandby(ctx, "the operator cannot get the ConfigMaps and Secrets that the pods read");
      return false;
    }
    // The shape is stored first, so that a restart finds the cluster that the job has taken.
    if (versions) {
      const std::string hash = HashSpec(Json(JsonArray{StandbyTemplate(ctx.job), *versions}));
      ctx.plan.Annotate(ctx.job, annotation::kStandbyShape, Format("{}/{}", ctx.job.uid(), hash));
    }
    return true;
  }
  const Objects free = FreeStandby(ctx.world, shape);
  const auto sound = std::ranges::find_if_not(free, HasLostPods);
  return sound != free.end() && TakeOver(ctx, *sound, "it was started ahead of the job");
}

void ReplenishStandby(JobContext& ctx) {
  const std::string shape = StandbyShapeOf(ctx.job);
  const bool has_driver = !ctx.status.driver_status.empty() && ctx.status.driver_start_time;
  if (shape.empty() || (!has_driver && !IsFinal(ctx.status.state))) return;
  const std::optional<ActionFailure>& failure = ctx.world.failure;
  const bool was_refused =
      failure && failure->subject == kStandbySubject &&
      (failure->error.code == Code::kDenied || failure->error.code == Code::kInvalid);
  const int64_t wanted = has_driver && !was_refused ? WantedStandbyCount(ctx.job) : 0;
  int64_t lacking = wanted - std::ssize(FreeStandby(ctx.world, shape));
  const Duration timeout = ParseDuration(ctx.job.Annotation(annotation::kStandbyTimeout))
                               .value_or(kDefaultStandbyTimeout);
  const size_t other_actions = ctx.plan.actions.size();
  for (int64_t index = 0; index < wanted && lacking > 0; ++index) {
    const std::string name = Format("standby-{}-{}", Lower(shape.substr(0, 8)),
                                    NameSuffix(Format("{}/{}", ctx.job.uid(), index)));
    if (ctx.world.find(Kind::kRayCluster, name)) continue;
    Json cluster = StandbyTemplate(ctx.job);
    At(cluster, {"metadata", "name"}) = name;
    At(cluster, {"metadata", "labels", label::kStandby}) = shape;
    JsonObject& annotations = MakeObject(At(cluster, {"metadata", "annotations"}));
    annotations[annotation::kAttempt] = "1";
    annotations[annotation::kStandbyClusters] = std::to_string(wanted);
    annotations[annotation::kDeleteAt] = FormatTime(ctx.world.now + timeout);
    ctx.plan.actions.push_back(
        Action::Create(Kind::kRayCluster, std::move(cluster), std::string(kStandbySubject),
                       "the next job with the same cluster spec will use it"));
    --lacking;
  }
  if (ctx.plan.actions.size() == other_actions) {
    ctx.plan.Annotate(ctx.job, annotation::kStandbyShape, "");
  } else {
    // The job does not own these clusters, so their creation does not requeue it.
    ctx.plan.RequeueAt(ctx.world.now);
  }
}

bool ExpireSurplusStandby(const World& world, Plan& plan) {
  const Object& self = world.self;
  const std::string shape = self.Label(label::kStandby);
  if (shape.empty() || !IsUnownedAndFree(self, world.now)) return false;
  const Objects free = FreeStandby(world, shape);
  if (std::ranges::find(free, self.uid(), &Object::uid) - free.begin() < WantedStandbyCount(self))
    return false;
  // This write names the resourceVersion, so unlike a deletion it fails if a job has just come.
  plan.Annotate(self, annotation::kDeleteAt, FormatTime(world.now));
  return true;
}

}  // namespace heliostat
