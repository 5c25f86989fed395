#include "engine/recorder.h"

#include "api/cluster/spec.h"
#include "api/job/status.h"
#include "plan/job/attempt.h"

namespace heliostat {

Recorder::Recorder(EventLoop& loop, ArchiveThread& archive, const Cache& cache,
                   LaunchFinder find_launch)
    : loop_(loop), archive_(archive), cache_(cache), find_launch_(std::move(find_launch)) {
  pruner_.Spawn(PruneRegularly());
}

void Recorder::Observe(const Object& job, Objects pods, const std::optional<Diagnosis>& diagnosis) {
  if (IsManagedElsewhere(job["spec"])) return;

  std::vector<JobSnapshot>& held = held_[job.uid()];
  if (!held.empty() &&
      JobStatus::StateOf(held.back().job["status"]) == JobStatus::StateOf(job["status"]))
    held.pop_back();
  held.push_back(
      {job, std::move(pods), diagnosis, find_launch_ ? find_launch_(job) : Json(), loop_.Now()});
  Flush();
}

void Recorder::Flush() {
  if (held_.empty() || !archive_.CheckHealth()) return;
  archive_.Post([held = std::exchange(held_, {})](Archive& archive) {
    for (const auto& [uid, snapshots] : held) {
      for (const JobSnapshot& snapshot : snapshots) archive.Record(snapshot);
    }
  });
}

Task<> Recorder::PruneRegularly() {
  constexpr Duration kPruneInterval = 1min;
  for (Time due = loop_.Now();;) {
    co_await loop_.Sleep(1s);
    Flush();
    if (loop_.Now() < due || !cache_.synced() || !archive_.CheckHealth()) continue;
    std::ignore = co_await Prune(kLogReadGrace);
    due = loop_.Now() + kPruneInterval;
  }
}

Async<> Recorder::Prune(Duration grace) {
  if (!cache_.synced()) co_return {};
  const auto in_use = std::make_shared<Archive::InUse>();
  for (const Controller* controller : cache_.controllers()) {
    if (controller->shipments == nullptr) continue;
    const bool is_job = controller->has_seen_driver != nullptr;
    for (const Key& key : cache_.unfinished(controller->kind)) {
      const Object object = cache_.FindCached(controller->kind, key).Read();
      for (std::string& name : controller->shipments(cache_.WorldOf(object))) {
        in_use->shipments.emplace(key.ns, std::move(name));
        if (!is_job) continue;
        const Attempt attempt(object, JobStatus::Read(object["status"]));
        in_use->running.insert({key.ns, object.uid(), attempt.number()});
      }
    }
    if (!is_job) continue;
    for (const CachedObject& job : cache_.ListCached(controller->kind))
      in_use->job_uids.insert(job.uid());
  }
  co_return co_await archive_.Call<void>(
      [in_use, grace](Archive& archive) { return archive.Prune(std::move(*in_use), grace); });
}

}  // namespace heliostat
