#include "plan/cluster/plan.h"

#include <algorithm>
#include <map>

#include "api/core/conditions.h"
#include "api/core/pod.h"
#include "api/labels.h"
#include "plan/cluster/auth.h"
#include "plan/cluster/autoscaler.h"
#include "plan/cluster/gcs_claim.h"
#include "plan/cluster/ingress.h"
#include "plan/cluster/last_loss.h"
#include "plan/cluster/network_policy.h"
#include "plan/cluster/redis_cleanup.h"
#include "plan/cluster/services.h"
#include "plan/cluster/startup_deaths.h"
#include "plan/cluster/status.h"
#include "plan/cluster/tls.h"
#include "plan/cluster/upgrade.h"
#include "plan/cluster/worker_group.h"
#include "plan/job/standby.h"
#include "plan/lint/lint.h"
#include "plan/pods/pod_builder.h"
#include "plan/queue/idleness.h"
#include "plan/queue/queue.h"
#include "plan/scheduling/gang.h"
#include "plan/support.h"

namespace heliostat {
namespace {

// Whether the pod is left from a deleted cluster with the same name.
bool IsOfPredecessor(const Object& pod, const Object& cluster) {
  const Owner owner = pod.controller();
  return owner.Is(Kind::kRayCluster) && owner.uid != cluster.uid();
}

class ClusterPlanner {
 public:
  ClusterPlanner(const Cluster& cluster, const World& world)
      : cluster_(cluster), world_(world), deaths_(cluster.object) {
    for (Object& pod : world.pods_of(cluster.name)) {
      const std::string type = pod.Label(label::kNodeType);
      if (IsOfPredecessor(pod, cluster.object)) {
        has_predecessor_ = true;
      } else if (type == "head" || type == "worker") {
        pods_.push_back(std::move(pod));
      }
    }
    head_ = ChooseHead(cluster.object, pods_);
  }

  Plan Run() && {
    if (NeedsDefaultToken()) {
      plan_.Annotate(cluster_.object, annotation::kTokenAuth, "true");
      return std::move(plan_);
    }
    if (DeleteIfAbandoned(world_, plan_) || ExpireSurplusStandby(world_, plan_))
      return std::move(plan_);
    const bool suspends_or_resumes = PlanIdleness(cluster_, head_, world_, plan_);
    PlanQueue(world_, IsReady(head_) && !IsSuspending(cluster_), plan_);
    if (suspends_or_resumes) return std::move(plan_);

    if (cluster_.spec.uses_redis() && cluster_.settings.clean_redis) {
      plan_.AddFinalizer(cluster_.object, finalizer::kRedisCleanup);
    }
    CopyLaunchSecret();
    for (const Problem& advice : LintCluster(cluster_.object.view())) {
      plan_.warnings.push_back({std::string(advice.rule), advice.ToString()});
    }
    CheckCertificates(cluster_, pods_, world_, plan_);
    deaths_.Observe(pods_);
    plan_.Annotate(cluster_.object, annotation::kStartupDeaths, deaths_.Serialize());
    loss_ = LastLoss(cluster_.object, pods_);
    if (loss_) plan_.Annotate(cluster_.object, annotation::kLastLoss, loss_->Serialize());

    Prerequisites own(cluster_, world_);
    PlanNetworkPolicies(pods_, own);
    PlanGcsClaim(own, plan_.warnings);
    DeleteUnwantedRoute(own);
    const Gang gang(cluster_, world_);
    Prerequisites schedulers(cluster_, world_);
    PlanGang(gang, schedulers, plan_);
    PlanStatus(own.obstacle ? own.obstacle : schedulers.obstacle);

    // Deletions go first, so that a refused creation cannot hold them up. What the pods can do
    // without comes after them.
    if (IsSuspending(cluster_)) {
      DeleteAllPods("the cluster is suspended");
      Add(own.actions);
    } else if (NeedsRecreation(cluster_, head_, plan_)) {
      DeleteAllPods("the spec has changed, and upgradeStrategy is Recreate");
    } else {
      PlanHead();
      PlanWorkers();
      Add(own.actions);
      ApplySupportingObjects();
      // Our Services would also select the pods of a deleted cluster with the same name.
      if (!has_predecessor_ && own.are_met && schedulers.are_met) AddNewPods(gang);
    }
    Add(schedulers.actions);
    for (Action& action : KubernetesTokenObjects(cluster_)) plan_.Apply(world_, std::move(action));
    return std::move(plan_);
  }

 private:
  void Add(std::vector<Action>& actions) {
    std::ranges::move(actions, std::back_inserter(plan_.actions));
  }

  // The launch Secret of local pods goes with the job that owns it, so a cluster that may outlive
  // that job gets a copy.
  void CopyLaunchSecret() {
    const Object& self = cluster_.object;
    const std::string launch = self.Annotation(annotation::kLaunch);
    const std::string own = "launch-" + self.uid();
    const bool may_outlive_job = !self.Label(label::kClusterHash).empty() ||
                                 !self.Annotation(annotation::kDeleteWhenIdle).empty();
    if (cluster_.settings.can.images || !may_outlive_job || launch.empty() || launch == own) return;
    if (world_.find(Kind::kSecret, own)) {
      plan_.Annotate(self, annotation::kLaunch, own);
      return;
    }
    Action& copy = plan_.actions.emplace_back(
        Action::Create(Kind::kSecret, cluster_.NewChild(Kind::kSecret, own, cluster_.ChildLabels()),
                       "Secret", "the cluster may outlive the job that made it"));
    copy.content = SecretContent::kCopy;
    copy.source = launch;
  }

  void AddNewPods(const Gang& gang) {
    for (Action& creation : new_pods_) gang.AddRayPod(creation.body);
    Add(new_pods_);
  }

  // A cluster that has run without a token keeps doing so. One that has its token's Secret has only
  // lost the annotation, as `kubectl replace` makes it.
  bool NeedsDefaultToken() const {
    const bool is_new = pods_.empty() && !cluster_.object["status"]["conditions"].exists();
    return GetsDefaultToken(cluster_) &&
           (is_new ||
            world_.find(Kind::kSecret, cluster_.ShortName()).IsControlledBy(cluster_.object));
  }

  void PlanStatus(const std::optional<ActionFailure>& obstacle) {
    if (obstacle) {
      plan_.warnings.push_back({obstacle->subject + "NameCollision", obstacle->error.message});
      plan_.RequeueAt(world_.now + kUnwatchedWait);
    }
    plan_.status = BuildClusterStatus(cluster_, WithoutSecondHeads(), world_,
                                      world_.failure ? world_.failure : obstacle);
    plan_.status_can_wait = IsOnlyProgress(cluster_.object["status"], plan_.status);
  }

  bool IsSecondHead(const Object& pod) const { return IsHead(pod) && pod.uid() != head_.uid(); }

  Objects WithoutSecondHeads() const {
    Objects pods = pods_;
    std::erase_if(pods, [this](const Object& pod) { return IsSecondHead(pod); });
    return pods;
  }

  void Delete(const Object& pod, std::string subject, std::string reason) {
    if (pod.is_deleting()) return;
    plan_.actions.push_back(Action::Delete(Kind::kPod, pod, std::move(subject), std::move(reason)));
  }

  // The head is deleted last, because its spec hash is what shows that the pods are outdated.
  void DeleteAllPods(const std::string& reason) {
    std::ranges::partition(pods_, std::not_fn(IsHead));
    for (const Object& pod : pods_) Delete(pod, "Pod", reason);
  }

  void ApplySupportingObjects() {
    for (Action& action : SupportingObjects(cluster_)) {
      if (action.kind == Kind::kService)
        WarnIfTaken(world_.find(action.kind, JsonView(action.body)["metadata"]["name"].Text()));
      plan_.Apply(world_, std::move(action));
    }
  }

  // A Service with no owner is the user's, and is used in place of ours.
  void WarnIfTaken(const Object& service) {
    const Owner owner = service.controller();
    if (owner.uid.empty() || (owner.Is(Kind::kRayCluster) && owner.name == cluster_.name)) return;
    plan_.warnings.push_back(
        {"ServiceNameTaken", Format("Service {} belongs to {} {}, and so does not route to this "
                                    "cluster; rename one of the two",
                                    service.name(), owner.kind, owner.name)});
    plan_.RequeueAt(world_.now + kUnwatchedWait);
  }

  bool MayCreatePods(const GroupSpec& group) {
    Time next_try = deaths_.NextTry(group.name);
    // A kubelet that rejects pods is short of room. That slows new pods, but counts as no crash.
    if (loss_ && loss_->refusals > 0 && loss_->group == group.name)
      next_try = std::max(next_try, loss_->at + Backoff(loss_->refusals, 2s, 60s));
    if (world_.now < next_try) plan_.RequeueAt(next_try);
    return world_.now >= next_try;
  }

  void PlanHead() {
    for (const Object& pod : pods_) {
      if (IsSecondHead(pod)) Delete(pod, "HeadPod", "it is a second head");
    }
    if (cluster_.object.Annotation(annotation::kKeepHeadDown) == "true" &&
        ConditionHolds(cluster_.object["status"], condition::kProvisioned)) {
      return;
    }
    if (IsDead(head_)) Delete(head_, "HeadPod", "it has died");
    if (!head_ && MayCreatePods(cluster_.spec.head)) {
      new_pods_.push_back(
          Action::Create(Kind::kPod, BuildHeadPod(cluster_), "HeadPod", "the cluster has no head"));
    }
  }

  void PlanWorkers() {
    std::map<std::string, Objects> by_group;
    for (const Object& pod : pods_) {
      if (!IsHead(pod)) by_group[pod.Label(label::kGroup)].push_back(pod);
    }
    for (const GroupSpec& group : cluster_.spec.workers) {
      GroupChanges changes = PlanWorkerGroup(cluster_, group, by_group[group.name], world_);
      by_group.erase(group.name);
      Add(changes.deletions);
      if (!changes.creations.empty() && MayCreatePods(group)) {
        std::ranges::move(changes.creations, std::back_inserter(new_pods_));
      }
    }
    if (cluster_.spec.autoscaling) return;
    for (const auto& [name, strays] : by_group) {
      for (const Object& pod : strays) {
        if (!pod.IsControlledBy(cluster_.object)) continue;
        Delete(pod, "WorkerPod", Format("the spec has no group {}", name));
      }
    }
  }

  const Cluster& cluster_;
  const World& world_;
  StartupDeaths deaths_;
  std::optional<Loss> loss_;
  Objects pods_;
  Object head_;
  bool has_predecessor_ = false;
  std::vector<Action> new_pods_;
  Plan plan_;
};

}  // namespace

Object ChooseHead(const Object& cluster, const Objects& pods) {
  const std::string named = cluster["status"]["head"]["podName"].Text();
  Objects heads;
  for (const Object& pod : pods) {
    if (!IsHead(pod) || (cluster && IsOfPredecessor(pod, cluster))) continue;
    if (!pod.is_deleting() && pod.name() == named) return pod;
    heads.push_back(pod);
  }
  return FindHead(heads);
}

std::vector<Action> SupportingObjects(const Cluster& cluster) {
  std::vector<Action> actions;
  for (const auto objects : {AutoscalerRbac, TokenObjects, TlsObjects})
    std::ranges::move(objects(cluster), std::back_inserter(actions));
  const auto add = [&](Kind kind, std::optional<Json> object, std::string reason) {
    if (!object) return;
    actions.push_back(
        Action::Create(kind, *std::move(object), std::string(NameOf(kind)), std::move(reason)));
  };
  add(Kind::kService, BuildHeadService(cluster), "workers and clients need it to reach the head");
  add(Kind::kService, BuildHeadlessService(cluster),
      "the hosts of a replica need it to reach each other");
  add(Kind::kService, BuildSubdomainService(cluster), "it provides the hosts' DNS names");
  if (cluster.object.Annotation(annotation::kServeService) == "true")
    add(Kind::kService, BuildServeService(cluster), "an annotation asks for it");
  if (std::optional<Action> ingress = DashboardIngress(cluster))
    actions.push_back(*std::move(ingress));
  return actions;
}

Plan PlanCluster(const World& world, const Settings& settings) {
  if (IsManagedElsewhere(world.self["spec"])) return {};
  const Cluster cluster(world.self, settings, world.limit_ranges());
  if (world.self.is_deleting()) return PlanRedisCleanup(cluster, world);
  const Problems problems = Refusals(Kind::kRayCluster, world.self.view(), settings.can);
  if (problems.empty()) return ClusterPlanner(cluster, world).Run();

  Plan plan{.status = world.self["status"].json()};
  At(plan.status, {"reason"}) = Summarize(problems);
  plan.warnings.push_back({"InvalidRayClusterSpec", Summarize(problems)});
  return plan;
}

Preconditions PreconditionsOfCluster(const World& world, const Plan& plan) {
  Preconditions needed;
  AddPreconditionsOfQueue(world, needed);
  AddPreconditionsOfIdleness(plan, needed);
  if (std::ranges::count(plan.actions, Verb::kDelete, &Action::verb) > 0)
    needed.live_reads.insert({Kind::kRayCluster, world.self.name()});
  // An earlier leader may have created a head that the cache has yet to see.
  const std::string head = world.self["status"]["head"]["podName"].Text();
  if (!head.empty() && !plan.status.is_null() &&
      JsonView(plan.status)["head"]["podName"].Text() != head)
    needed.live_reads.insert({Kind::kPod, head});
  return needed;
}

}  // namespace heliostat
