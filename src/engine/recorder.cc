#include "engine/recorder.h"

#include "api/cluster_spec.h"
#include "api/job_status.h"
#include "api/labels.h"
#include "history/observation.h"
#include "plan/attempt.h"

namespace heliostat {
namespace {

// For `run` to read a log to its end.
constexpr Duration kGrace = 1min;

bool EndsAttempt(const Object& job, const JobStatus& status, const Attempt& attempt) {
  // While the finalizer is on, the driver is being stopped, and may still write.
  return (job.is_deleting() && !job.HasFinalizer(finalizer::kRayJob)) || IsFinal(status.state) ||
         status.state == JobState::kRetrying ||
         (status.state == JobState::kSuspended && attempt.number() > 0);
}

}  // namespace

Recorder::Recorder(EventLoop& loop, Archive& archive, const Cache& cache, LaunchFinder find_launch)
    : loop_(loop),
      archive_(archive),
      history_(archive.history()),
      cache_(cache),
      find_launch_(std::move(find_launch)) {
  tidier_.Spawn(KeepTidy());
}

void Recorder::Observe(const Object& job, const std::optional<Diagnosis>& diagnosis) {
  if (IsManagedElsewhere(job["spec"])) return;
  const JobStatus status = JobStatus::Read(job["status"]);
  const Attempt attempt(job, status);
  const AttemptId id{job.space(), job.uid(), std::max<int64_t>(attempt.number(), 1)};
  const Time now = loop_.Now();

  auto entry = open_.find(job.uid());
  if (entry == open_.end() || entry->second.number != id.number) {
    std::optional<AttemptRecord> known = history_.Find(id);
    const bool has_verdict = known && IsFinal(JobStatus::Read(known->job["status"]).state);
    if (has_verdict || (known && known->end && !IsFinal(status.state))) return;
    if (!known) {
      // Either its record has been pruned, or it ended before there was any history.
      const bool has_just_begun = attempt.number() == 0 && now - job.created() < kGrace;
      if (IsFinal(status.state) && !has_just_begun) return;
      known = {.number = id.number, .launch = find_launch_ ? find_launch_(job) : Json()};
      const Time began = status.start_time.value_or(job.created());
      known->Reach(Stage::kQueued, now - began < 2s ? now : began);  // Those are whole seconds.
    }
    entry = open_.insert_or_assign(job.uid(), *std::move(known)).first;
  }

  AttemptRecord& record = entry->second;
  bool is_news = std::exchange(record.job, job).version() != job.version();
  const Objects pods = cache_.PodsOf({job.space(), status.cluster_name});
  is_news |= ObserveStage(record, pods, now);
  is_news |= ObserveDeaths(record, pods, now);
  const bool ends = EndsAttempt(job, status, attempt);
  // What held an attempt up to its end explains that end.
  if (diagnosis || !ends || status.driver_status == driver::kSucceeded)
    is_news |= std::exchange(record.diagnosis, diagnosis) != diagnosis;
  if (ends) record.end = record.end.value_or(now);
  if (is_news || ends) history_.Save(record);
  if (!ends) return;
  const bool has_code = !job.Annotation(annotation::kCode).empty();
  if (const auto copier = has_code ? archive_.OutputsOf(id) : nullptr)
    copier->End(/*driver_started=*/false);
  open_.erase(entry);
}

Task<> Recorder::KeepTidy() {
  for (Duration pause = 1s;; pause = 1min) {
    co_await loop_.Sleep(pause);
    if (!cache_.synced()) continue;
    std::erase_if(open_, [this](const auto& entry) {
      return cache_.Find(Kind::kRayJob, entry.second.job.key()).uid() != entry.first;
    });
    co_await archive_.Tidy(cache_, kGrace);
  }
}

}  // namespace heliostat
