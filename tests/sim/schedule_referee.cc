#include "sim/schedule_referee.h"

#include <algorithm>

#include "api/job/status.h"
#include "api/labels.h"

namespace heliostat::sim {
namespace {

// The operator notices a jump of the clock within 15 s, and faults may delay it further.
constexpr Duration kLongestDelay = 28s;

}  // namespace

ScheduleReferee::ScheduleReferee(Stage& stage)
    : stage_(stage),
      period_(JsonView(stage.scenario.cron_job)["spec"]["schedule"].Text() == "* * * * *" ? 60s
                                                                                          : 30s) {
  if (stage.scenario.cron_job.is_null()) return;
  stage.Observe([this](Kind kind, const Change& change) {
    if (kind == Kind::kRayJob) JudgeJob(change);
  });
  progress_.Spawn(JudgeProgress());
}

Time ScheduleReferee::CurrentTick() const {
  return Time(stage_.loop.Now().time_since_epoch() / period_ * period_);
}

void ScheduleReferee::StepClock(Duration step) {
  last_current_[CurrentTick()] = stage_.now();
  stage_.loop.StepClock(step);
}

void ScheduleReferee::JudgeJob(const Change& change) {
  const Object& job = change.object;
  const Time tick = ParseTime(job.Annotation(annotation::kScheduledTime)).value_or(Time());
  if (change.type == Change::Type::kAdded) {
    last_current_[CurrentTick()] = stage_.now();
    if (tick <= VirtualLoop::kStart || stage_.now() - last_current_[tick] > 3s)
      stage_.Violate("on-schedule", "job {} is for {}, which is not the current tick", job.name(),
                     FormatTime(tick));
    newest_ = std::max(newest_, tick);
  }
  if (JobStatus::StateOf(job["status"]) != JobState::kNew &&
      started_.try_emplace(tick, job.uid()).first->second != job.uid())
    stage_.Violate("one-job-per-tick", "a second job began for {}", FormatTime(tick));
}

Task<> ScheduleReferee::JudgeProgress() {
  Time due_since = stage_.now();
  for (Time tick = CurrentTick();; co_await stage_.loop.Sleep(100ms)) {
    last_current_[CurrentTick()] = stage_.now();
    const Object cron_job = stage_.store.Find(Kind::kRayCronJob, kCronJobKey);
    const auto is_active = [](const auto& entry) {
      return !IsFinal(JobStatus::StateOf(entry.second["status"]));
    };
    const bool is_held = cron_job["spec"]["suspend"].IsTrue() ||
                         (cron_job.Annotation(annotation::kConcurrencyPolicy) == "Forbid" &&
                          std::ranges::any_of(stage_.store.All(Kind::kRayJob), is_active));
    if (std::exchange(tick, CurrentTick()) != CurrentTick() || is_held || tick <= newest_)
      due_since = stage_.now();
    if (stage_.now() - due_since > kLongestDelay)
      stage_.Violate("progress", "the tick at {} has no job", FormatTime(tick));
  }
}

}  // namespace heliostat::sim
