#include "plan/queue/queue.h"

#include <algorithm>
#include <tuple>

#include "api/job/status.h"
#include "api/labels.h"
#include "base/json/text.h"

namespace heliostat {
namespace {

// This keeps the annotation well within Kubernetes' limit, on a cluster that sets none of its own.
constexpr int64_t kMostAdmitted = 1000;
constexpr int64_t kExactPlaces = 10;

// Timestamps are whole seconds, so the name breaks ties, with "sweep-9" before "sweep-10".
auto RankOf(const Object& job) {
  const int64_t priority = ParseInt(job.Annotation(annotation::kPriority)).value_or(0);
  std::string name = job.name();
  const size_t length = name.size();
  return std::tuple(-static_cast<double>(priority), job.created(), length, std::move(name));
}

// Whether `place` is a digit followed by zeros.
bool IsRound(int64_t place) {
  while (place % 10 == 0) place /= 10;
  return place < 10;
}

// A job may have started before the cluster had a queue, or `kubectl replace` may have emptied it.
bool HasStarted(const Object& job) {
  const JobState state = JobStatus::StateOf(job["status"]);
  return state == JobState::kRunning || state == JobState::kWaiting;
}

std::optional<int64_t> LimitOf(const Object& object, std::string_view key) {
  return ParseInt(object.Annotation(key));
}

}  // namespace

Queue Queue::Of(const Object& cluster) {
  const std::string text = cluster.Annotation(annotation::kQueue);
  if (text.empty()) return {};
  const Json parsed = ParseJson(text).value_or(Json());
  const JsonView stored = parsed;
  Queue queue{.admitted = stored["admitted"].TextFields(),
              .waiting = stored["waiting"].Int().value_or(0)};
  for (const auto& [place, name] : stored["places"].TextFields())
    queue.places[ParseInt(place).value_or(0)] = name;
  return queue;
}

std::string Queue::Serialize() const {
  if (admitted.empty() && waiting == 0) return "";
  Json stored = JsonObject{{"admitted", ToJson(admitted)}, {"waiting", waiting}};
  for (const auto& [place, name] : places) At(stored, {"places", std::to_string(place)}) = name;
  return WriteJson(stored);
}

bool MustQueue(const Object& job, const Object& cluster) {
  return !IndexedValue(job, kBySelectedCluster).empty() &&
         (LimitOf(job, annotation::kMaxParallel) || LimitOf(cluster, annotation::kMaxRunningJobs) ||
          !cluster.Annotation(annotation::kIdleTimeout).empty());
}

Objects JobsSelecting(const World& world) {
  return world.list(Kind::kRayJob, kBySelectedCluster, world.self.name());
}

bool NeedsCluster(const Object& job) {
  return !IsFinal(JobStatus::StateOf(job["status"])) && !IsManagedElsewhere(job["spec"]);
}

void PlanQueue(const World& world, bool is_ready, Plan& plan) {
  const Object& cluster = world.self;
  const Queue before = Queue::Of(cluster);
  Queue queue;
  std::map<std::string, int64_t> admitted_by_sweep;
  const auto admit = [&](const Object& job) {
    queue.admitted[job.name()] = job.uid();
    ++admitted_by_sweep[job.Label(label::kSweep)];
  };

  std::map<decltype(RankOf(cluster)), Object> candidates;
  for (const Object& job : JobsSelecting(world)) {
    if (!NeedsCluster(job) || !MustQueue(job, cluster)) continue;
    if (before.Admits(job) || HasStarted(job)) {
      admit(job);
    } else if (!job.is_deleting()) {
      candidates.emplace(RankOf(job), job);
    }
  }

  // A cluster that is starting admits nobody, so that a later job with a higher priority goes
  // first.
  const int64_t limit =
      is_ready ? std::min(LimitOf(cluster, annotation::kMaxRunningJobs).value_or(kMostAdmitted),
                          kMostAdmitted)
               : 0;
  for (const auto& [rank, job] : candidates) {
    if (std::ssize(queue.admitted) < limit &&
        admitted_by_sweep[job.Label(label::kSweep)] <
            LimitOf(job, annotation::kMaxParallel).value_or(limit)) {
      admit(job);
    } else if (IsRound(++queue.waiting)) {
      queue.places[queue.waiting] = job.name();
    }
  }
  plan.Annotate(cluster, annotation::kQueue, queue.Serialize());
}

void AddPreconditionsOfQueue(const World& world, Preconditions& needed) {
  for (const auto& [name, uid] : Queue::Of(world.self).admitted) {
    if (world.find(Kind::kRayJob, name).uid() != uid)
      needed.live_reads.insert({Kind::kRayJob, name});
  }
}

std::string DescribePlace(const World& world, const Object& cluster) {
  const auto rank = RankOf(world.self);
  int64_t ahead = 0;
  for (const auto& [place, name] : Queue::Of(cluster).places) {
    const Object other = world.find(Kind::kRayJob, name);
    if (other && RankOf(other) >= rank) break;
    ahead = place;
  }
  Strings limits;
  if (const auto limit = LimitOf(cluster, annotation::kMaxRunningJobs))
    limits.push_back(Format("the cluster runs {} at once", Count(*limit, "job")));
  if (const auto limit = LimitOf(world.self, annotation::kMaxParallel))
    limits.push_back(Format("the sweep runs {} at once", Count(*limit, "job")));
  return Format("Waiting {} in the queue of RayCluster {}{}{}",
                ahead < kExactPlaces ? Format("at place {}", ahead + 1)
                                     : Format("behind {} or more jobs", ahead),
                cluster.name(), limits.empty() ? "" : "; ", Join(limits, ", and "));
}

}  // namespace heliostat
