#pragma once

#include <algorithm>

#include "base/time.h"

namespace heliostat {

// Decides how often to poll Ray, which has no way to watch a job.
struct PollRate {
  // Lengthens `pause` while the work queue is long. At a fixed rate, each job's cost would grow
  // with the number of jobs, and an answer has to wait in the queue anyway.
  Duration AtLeast(Duration pause) const {
    return std::max(pause, std::min<Duration>(backlog / 10, 30s));
  }
  bool is_behind() const { return backlog > 250ms; }
  // How long a status that only reports progress may wait for a later one to replace it.
  Duration ProgressDelay() const { return std::clamp<Duration>(4 * backlog, 1s, 30s); }

  // A young driver is polled often, unless there are many drivers. All of them together are
  // polled at most 1,000 times a second.
  Duration PollInterval(Duration age) const {
    const Duration longest = std::max<Duration>(1s, drivers_polled * 1ms);
    return AtLeast(
        std::clamp<Duration>(std::max<Duration>(age / 50, drivers_polled * 20ms), 100ms, longest));
  }

  // These keep the cost of all jobs together small, by looking at each less often if there are
  // many.
  Duration ActivityInterval() const {
    return AtLeast(std::max<Duration>(drivers_polled * 30ms, 3s));
  }
  // Ray itself measures every 5 s.
  Duration UsageInterval() const { return AtLeast(std::max<Duration>(drivers_polled * 60ms, 5s)); }

  // Serve is polled less often the longer it has been `quiet`. The longest pause is well within the
  // 30 s for which Ray drains a proxy.
  Duration ServeInterval(Duration quiet, bool is_urgent) const {
    return AtLeast(is_urgent ? std::clamp<Duration>(quiet / 50, 200ms, 1s)
                             : std::clamp<Duration>(quiet / 5, 250ms, 12s));
  }

  int64_t drivers_polled = 0;
  Duration backlog{};  // How long the first object in the work queue has waited.
};

}  // namespace heliostat
