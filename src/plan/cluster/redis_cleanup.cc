#include "plan/cluster/redis_cleanup.h"

#include <algorithm>

#include "api/core/conditions.h"
#include "api/core/pod.h"
#include "api/labels.h"
#include "plan/pods/admission.h"
#include "plan/pods/container.h"
#include "plan/pods/pod_builder.h"
#include "plan/scheduling/gang.h"

namespace heliostat {
namespace {

constexpr std::string_view kNodeType = "redis-cleanup";

constexpr std::string_view kProgram = R"(import os, sys, urllib.parse
from ray._private.gcs_utils import cleanup_redis_storage
address = os.environ["RAY_REDIS_ADDRESS"].split(",")[0]
url = urllib.parse.urlsplit(address if "://" in address else "redis://" + address)
user = {"username": os.environ["REDIS_USERNAME"]} if "REDIS_USERNAME" in os.environ else {}
done = cleanup_redis_storage(
    host=url.hostname, port=url.port or 6379, use_ssl=url.scheme == "rediss",
    password=os.environ.get("REDIS_PASSWORD", url.password or ""),
    storage_namespace=os.environ["RAY_external_storage_namespace"], **user)
sys.exit(0 if done else 1)
)";

std::string JobName(const Cluster& cluster) { return Identifier(cluster.name, kNodeType); }

// The Job's pod is derived from the head pod, which is known to be able to reach Redis.
Json BuildCleanupJob(const Cluster& cluster) {
  const Json head = BuildHeadPod(cluster);
  Json spec = JsonView(head)["spec"].json();
  Json container = FirstContainer(spec);
  for (const char* unused :
       {"livenessProbe", "readinessProbe", "startupProbe", "lifecycle", "ports"}) {
    MakeObject(container).erase(unused);
  }
  At(container, {"resources"}) = FixedResources("200m", "256Mi");
  FitLimitRanges(cluster.limit_ranges, ContainerRole::kOnlyContainer, container);
  SetShellCommand(container, "python -c " + ShellQuote(kProgram), cluster.settings.login_shell);
  AddDefaultVariable(container, Variable("RAY_redis_db_connect_retries", "120"));
  AddDefaultVariable(container, Variable("RAY_redis_db_connect_wait_milliseconds", "500"));
  At(spec, {"containers"}).emplace_array().push_back(std::move(container));
  At(spec, {"restartPolicy"}) = "Never";

  StringMap labels = JsonView(head)["metadata"]["labels"].TextFields();
  Overlay(labels, ToStringMap({{label::kNodeType, kNodeType},
                               {label::kCreatedBy, label::kKubeRayOperator}}));
  Json job = cluster.NewChild(Kind::kJob, JobName(cluster), labels);
  At(job, {"spec"}) = JsonObject{{"backoffLimit", 0}, {"activeDeadlineSeconds", 300}};
  At(job, {"spec", "template", "metadata", "labels"}) = ToJson(labels);
  CopyFields(At(job, {"spec", "template", "metadata"}), JsonView(head)["metadata"], "annotations");
  At(job, {"spec", "template", "spec"}) = std::move(spec);
  return job;
}

}  // namespace

Plan PlanRedisCleanup(const Cluster& cluster, const World& world) {
  Plan plan;
  if (!cluster.object.HasFinalizer(finalizer::kRedisCleanup)) return plan;
  const int64_t timeout =
      ParseInt(cluster.object.Annotation(annotation::kCleanupTimeout)).value_or(300);
  const Time deadline =
      cluster.object.metadata()["deletionTimestamp"].Timestamp().value_or(Time()) +
      Seconds(std::clamp<int64_t>(timeout, 0, kUnlimitedReplicas));
  const Object job = world.find(Kind::kJob, JobName(cluster));
  const JsonView outcome = job.IsControlledBy(cluster.object) ? job["status"] : JsonView();
  const bool cleaned = ConditionHolds(outcome, "Complete");
  if (cleaned || ConditionHolds(outcome, "Failed") || world.now >= deadline) {
    if (!cleaned) {
      plan.warnings.push_back({"ForceDeletedStuckCluster",
                               Format("Redis was not cleaned; remove the keys of \"{}\" by hand",
                                      StorageNamespace(cluster))});
    }
    plan.RemoveFinalizer(cluster.object, finalizer::kRedisCleanup);
    return plan;
  }

  plan.RequeueAt(deadline);
  const Objects pods = world.pods_of(cluster.name);
  for (const Object& pod : pods) {
    if (pod.is_deleting() || pod.Label(label::kNodeType) == kNodeType) continue;
    plan.actions.push_back(Action::Delete(Kind::kPod, pod, "Pod", "the cluster is being deleted"));
  }
  Prerequisites schedulers(cluster, world);
  PlanGang(Gang(cluster, world), schedulers, plan);
  std::ranges::copy_if(schedulers.actions, std::back_inserter(plan.actions),
                       [](const Action& action) { return action.verb == Verb::kDelete; });
  // A live head would write its keys again.
  if (!job && std::ranges::none_of(pods, IsHead)) {
    plan.actions.push_back(Action::Create(Kind::kJob, BuildCleanupJob(cluster), "RedisCleanupJob",
                                          "the cluster's keys are still in Redis"));
  }
  return plan;
}

}  // namespace heliostat
