#pragma once

#include <algorithm>
#include <cstdint>

#include "base/time.h"

namespace heliostat {

// How often to ask for news, of which Ray sends none by itself.
struct PollRate {
  int64_t drivers_polled = 0;
  // How long the object that is next in the queue has waited for its pass.
  Duration backlog{};

  // Asking at a fixed rate would make each job's cost grow with the number of jobs. News has to
  // wait for a pass anyway, so this adds little to its delay.
  Duration AtLeast(Duration pause) const {
    return std::max(pause, std::min<Duration>(backlog / 10, 30s));
  }

  // A young driver is asked about often, unless there are many.
  Duration PollInterval(Duration age) const {
    return AtLeast(
        std::clamp<Duration>(std::max<Duration>(age / 50, drivers_polled * 20ms), 100ms, 1s));
  }
};

}  // namespace heliostat
