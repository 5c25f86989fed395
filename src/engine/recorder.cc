#include "engine/recorder.h"

#include "api/cluster/spec.h"
#include "api/job/status.h"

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
  Objects jobs;
  std::set<CodeStore::Id> shipments;
  for (const Controller* controller : cache_.controllers()) {
    if (controller->shipments == nullptr) continue;
    for (const Object& object : cache_.List(controller->kind)) {
      if (controller->has_seen_driver != nullptr) jobs.push_back(object);
      for (std::string& name : controller->shipments(cache_.WorldOf(object)))
        shipments.emplace(object.ns(), std::move(name));
    }
  }
  co_return co_await archive_.Call<void>(
      [=](Archive& archive) { return archive.Prune(jobs, shipments, grace); });
}

}  // namespace heliostat
