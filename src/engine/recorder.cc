#include "engine/recorder.h"

#include "api/cluster/spec.h"
#include "api/job/status.h"

namespace heliostat {

Recorder::Recorder(EventLoop& loop, ArchiveThread& archive, const Cache& cache,
                   LaunchFinder find_launch)
    : loop_(loop), archive_(archive), cache_(cache), find_launch_(std::move(find_launch)) {
  tidier_.Spawn(KeepTidy());
}

void Recorder::Observe(const Object& job, const std::optional<Diagnosis>& diagnosis) {
  if (IsManagedElsewhere(job["spec"])) return;
  const JobStatus status = JobStatus::Read(job["status"]);
  std::vector<JobSnapshot>& held = held_[job.uid()];
  if (!held.empty() && JobStatus::StateOf(held.back().job["status"]) == status.state)
    held.pop_back();
  held.push_back({job, cache_.PodsOf({job.ns(), status.cluster_name}), diagnosis,
                  find_launch_ ? find_launch_(job) : Json(), loop_.Now()});
  PassOn();
}

void Recorder::PassOn() {
  if (held_.empty() || !archive_.CheckHealth()) return;
  archive_.Post([held = std::exchange(held_, {})](Archive& archive) {
    for (const auto& [uid, snapshots] : held) {
      for (const JobSnapshot& snapshot : snapshots) archive.Record(snapshot);
    }
  });
}

Task<> Recorder::KeepTidy() {
  constexpr Duration kTidyInterval = 1min;
  for (Time due = loop_.Now();;) {
    co_await loop_.Sleep(1s);
    PassOn();
    if (loop_.Now() < due || !cache_.synced() || !archive_.CheckHealth()) continue;
    auto tidy = [jobs = cache_.All(Kind::kRayJob)](Archive& archive) {
      return archive.Tidy(jobs, kReadingTime);
    };
    std::ignore = co_await archive_.Call<void>(std::move(tidy));
    due = loop_.Now() + kTidyInterval;
  }
}

}  // namespace heliostat
