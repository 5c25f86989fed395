#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>

#include "base/time.h"

namespace heliostat::sim {

// The only source of chance. It is SplitMix64, because the standard distributions differ from one
// library to the next, and a seed must replay anywhere.
class Dice {
 public:
  explicit Dice(uint64_t seed) : state_(seed) {}

  uint64_t Next() {
    uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31U);
  }

  int64_t Below(int64_t limit) { return static_cast<int64_t>(Next() >> 1U) % limit; }
  bool Percent(int64_t chance) { return Below(100) < chance; }
  // At least a millisecond.
  Duration UpTo(Duration limit) { return Duration(1 + Below(limit.count())); }

  template <typename Range>
  auto Pick(const Range& choices) {
    return *std::next(std::begin(choices), Below(std::ssize(choices)));
  }
  template <typename T>
  T Pick(std::initializer_list<T> choices) {
    return Pick<std::initializer_list<T>>(choices);
  }

 private:
  uint64_t state_;
};

}  // namespace heliostat::sim
