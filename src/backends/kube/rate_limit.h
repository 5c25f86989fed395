#pragma once

#include <algorithm>
#include <cstdint>

#include "base/time.h"

namespace heliostat {

// A token bucket that serves its callers in order.
class RateLimit {
 public:
  RateLimit(double per_second, int64_t burst)
      : per_second_(per_second), burst_(static_cast<double>(burst)), tokens_(burst_) {}

  // Takes a token, and returns how long the caller must wait before using it.
  Duration Reserve(Time now) {
    const double elapsed = std::max(std::chrono::duration<double>(now - last_).count(), 0.0);
    tokens_ = std::min(tokens_ + (elapsed * per_second_), burst_) - 1;
    last_ = now;
    return Duration(tokens_ >= 0 ? 0 : static_cast<int64_t>(-tokens_ / per_second_ * 1000));
  }

 private:
  double per_second_;
  double burst_;
  double tokens_;
  Time last_;
};

}  // namespace heliostat
