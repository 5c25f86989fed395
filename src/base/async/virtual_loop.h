#pragma once

#include "base/async/event_loop.h"

namespace heliostat {

// A loop with no input or output, whose clock jumps to the next timer. For tests and simulation.
class VirtualLoop : public EventLoop {
 public:
  static constexpr Time kStart{Seconds(1'800'000'000)};

  Time Now() const override { return kStart + uptime_ + steps_; }
  Duration Uptime() const override { return uptime_; }

  // Sets the wall clock forward or back. Timers are not affected.
  void StepClock(Duration step) { steps_ += step; }

 private:
  void Poll(std::optional<Duration> limit) override {
    CHECK(limit.has_value());  // Otherwise every task waits for another.
    uptime_ += *limit;
  }

  Duration uptime_{};
  Duration steps_{};
};

}  // namespace heliostat
