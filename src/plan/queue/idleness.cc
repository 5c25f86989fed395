#include "plan/queue/idleness.h"

#include <algorithm>

#include "api/core/pod.h"
#include "api/labels.h"
#include "plan/queue/queue.h"

namespace heliostat {
namespace {

bool IsIdleSuspended(const Object& cluster) {
  return cluster.Annotation(annotation::kIdleSuspended) == "true";
}

bool IsDeletedWhenIdle(const Object& cluster) {
  return cluster.Annotation(annotation::kDeleteWhenIdle) == "true";
}

// A job that has ended may have left files in the pods, for which history had no room.
bool HasWork(const World& world, Plan& plan) {
  return std::ranges::any_of(JobsSelecting(world), [&](const Object& job) {
    const Time files_kept_until =
        ParseTime(job.Annotation(annotation::kKeepUntil)).value_or(Time());
    if (world.now < files_kept_until) plan.RequeueAt(files_kept_until);
    return world.now < files_kept_until || NeedsCluster(job);
  });
}

// A driver need not be a RayJob's: it may come from `ray job submit`, or from a notebook. Returns
// when Ray last had a driver, or nullopt until Ray has said so.
std::optional<Time> LastDriverTime(const Cluster& cluster, const Object& head, const World& world,
                                   Plan& plan) {
  const std::optional<Endpoint> dashboard = cluster.DashboardOn(head);
  if (!dashboard || !world.answers) return Time();
  // `part` keeps an answer from an earlier idle time from being used again.
  const Question question{
      .topic = Topic::kRayDrivers,
      .about = head.key(),
      .part = cluster.object.Annotation(annotation::kIdleSince),
      .ray = {.dashboard = dashboard, .token_secret = cluster.TokenSecretName()}};
  plan.questions.push_back(question);
  const Json* answer = world.answers(question);
  if (answer == nullptr) return std::nullopt;
  // Nobody watches a sweep's cluster, so it must not stay for good.
  if (answer->is_null() && IsDeletedWhenIdle(cluster.object)) return Time();
  if (answer->is_null()) {
    plan.warnings.push_back({"IdlenessUnknown",
                             "The cluster is not suspended for idleness, because Ray's dashboard "
                             "does not report whether a driver is running"});
    return std::nullopt;
  }
  const JsonView drivers = *answer;
  return drivers["running"].Int() > 0
             ? world.now
             : std::min(drivers["lastEnd"].Timestamp().value_or(Time()), world.now);
}

}  // namespace

bool PlanIdleness(const Cluster& cluster, const Object& head, const World& world, Plan& plan) {
  const Object& self = cluster.object;
  const std::optional<Duration> timeout = ParseDuration(self.Annotation(annotation::kIdleTimeout));
  const bool is_held_down = self["spec"]["suspend"].IsTrue() && !IsDeletedWhenIdle(self);
  if (!timeout || is_held_down || HasWork(world, plan)) {
    plan.Annotate(self, annotation::kIdleSince, "");
    plan.Annotate(self, annotation::kIdleSuspended, "");
    return IsIdleSuspended(self);
  }
  if (IsIdleSuspended(self)) return false;

  const std::optional<Time> since = ParseTime(self.Annotation(annotation::kIdleSince));
  if (!since) {
    // The time that a cluster takes to start does not count, unless its sweep has ended meanwhile.
    if (IsReady(head) || IsDeletedWhenIdle(self))
      plan.Annotate(self, annotation::kIdleSince,
                    FormatTime(std::chrono::ceil<Seconds>(world.now)));
    return false;
  }
  if (world.now < *since + *timeout) {
    plan.RequeueAt(*since + *timeout);
    return false;
  }
  const std::optional<Time> last_driver = LastDriverTime(cluster, head, world, plan);
  if (!last_driver) return false;
  if (world.now < *last_driver + *timeout) {
    plan.Annotate(self, annotation::kIdleSince, FormatTime(*last_driver));
    return false;
  }
  plan.Annotate(self, annotation::kIdleSuspended, "true");
  return true;
}

bool DeleteIfAbandoned(const World& world, Plan& plan) {
  const Object& cluster = world.self;
  std::optional<Time> end = ParseTime(cluster.Annotation(annotation::kDeleteAt));
  // The suspension has closed the queue for good. A job that comes now creates the cluster anew.
  if (IsDeletedWhenIdle(cluster) && IsIdleSuspended(cluster)) end = world.now;
  if (!end || !cluster.controller().uid.empty()) return false;
  if (world.now < *end) {
    plan.RequeueAt(*end);
    return false;
  }
  plan.actions.push_back(
      Action::Delete(Kind::kRayCluster, cluster, "RayCluster", "no job needs it any more"));
  return true;
}

void AddPreconditionsOfIdleness(const Plan& plan, Preconditions& needed) {
  const bool suspends = JsonView(plan.metadata)["annotations"][annotation::kIdleSuspended].exists();
  // No label selector can find the jobs that select a cluster.
  if (suspends) needed.live_reads.insert({Kind::kRayJob});
}

}  // namespace heliostat
