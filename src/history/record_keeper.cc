#include "history/record_keeper.h"

#include "api/job/status.h"
#include "api/labels.h"
#include "history/observation.h"
#include "plan/job/attempt.h"

namespace heliostat {
namespace {

bool EndsAttempt(const Object& job, const JobStatus& status, const Attempt& attempt) {
  // While the finalizer is on, the driver is being stopped, and may still write.
  return (job.is_deleting() && !job.HasFinalizer(finalizer::kRayJob)) || IsFinal(status.state) ||
         status.state == JobState::kRetrying ||
         (status.state == JobState::kSuspended && attempt.number() > 0);
}

}  // namespace

std::optional<AttemptId> RecordKeeper::Record(const JobSnapshot& snapshot) {
  const auto& [job, pods, diagnosis, launch, now] = snapshot;
  const JobStatus status = JobStatus::Read(job["status"]);
  const Attempt attempt(job, status);
  AttemptId id{job.ns(), job.uid(), std::max<int64_t>(attempt.number(), 1)};

  auto entry = open_.find(job.uid());
  if (entry == open_.end() || entry->second.number != id.number) {
    std::optional<AttemptRecord> known = history_.Find(id);
    const bool is_final = known && IsFinal(JobStatus::StateOf(known->job["status"]));
    if (is_final || (known && known->end && !IsFinal(status.state))) return std::nullopt;
    if (!known) {
      // A finished job with no record was pruned or predates the history, so it is not recorded.
      const bool has_just_begun = attempt.number() == 0 && now - job.created() < kLogReadGrace;
      if (IsFinal(status.state) && !has_just_begun) return std::nullopt;
      known = {.number = id.number, .launch = launch};
      const Time began = status.start_time.value_or(job.created());
      known->Reach(Stage::kQueued, now - began < 2s ? now : began);  // `began` is whole seconds.
    }
    entry = open_.insert_or_assign(job.uid(), *std::move(known)).first;
  }

  AttemptRecord& record = entry->second;
  bool has_changed = std::exchange(record.job, job).version() != job.version();
  has_changed |= ObserveStage(record, pods, now);
  has_changed |= ObserveDeaths(record, pods, now);
  const bool ends = EndsAttempt(job, status, attempt);
  // When an attempt ends without success, keep its last diagnosis, which explains the end.
  if (diagnosis || !ends || status.driver_status == driver::kSucceeded)
    has_changed |= std::exchange(record.diagnosis, diagnosis) != diagnosis;
  if (ends) record.end = record.end.value_or(now);
  if (has_changed || ends) history_.Save(record);
  if (!ends) return std::nullopt;
  open_.erase(entry);
  return id;
}

void RecordKeeper::KeepOnly(const std::set<std::string>& uids) {
  std::erase_if(open_, [&](const auto& entry) { return !uids.contains(entry.first); });
}

}  // namespace heliostat
