#pragma once

#include <map>
#include <set>

#include "sim/stage.h"

namespace heliostat::sim {

// Checks that a RayCronJob gives one job for each tick. It works the ticks out by itself, since the
// simulated schedules tick at every multiple of a minute or of half a minute.
class ScheduleReferee {
 public:
  explicit ScheduleReferee(Stage& stage);

  // Makes the wall clock jump. An operator may still be serving the tick from before the jump.
  void StepClock(Duration step);
  int64_t jobs_started() const { return std::ssize(started_); }

 private:
  Time CurrentTick() const;
  void JudgeJob(const Change& change);
  Task<> JudgeProgress();

  Stage& stage_;
  Duration period_;
  std::map<Time, std::string> started_;  // Maps each tick to the uid of the job that began for it.
  std::map<Time, Time> last_current_;    // Says when each tick was last the current one.
  Time newest_ = VirtualLoop::kStart;    // Is the latest tick that has had a job.
  TaskGroup progress_;
};

}  // namespace heliostat::sim
