#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>

#include "base/time.h"

namespace heliostat {

// Counts durations in the buckets of a Prometheus histogram.
struct Histogram {
  // The upper bounds, in seconds. The last bucket has none.
  static constexpr std::array kBounds = {0.005, 0.01, 0.025, 0.05, 0.1,  0.25, 0.5,
                                         1.0,   2.5,  5.0,   10.0, 30.0, 60.0};

  void Observe(Duration duration) {
    const double seconds = std::chrono::duration<double>(duration).count();
    ++counts.at(std::ranges::lower_bound(kBounds, seconds) - kBounds.begin());
    sum += seconds;
  }

  std::array<int64_t, kBounds.size() + 1> counts{};
  double sum = 0;
};

}  // namespace heliostat
