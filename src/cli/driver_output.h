#pragma once

#include <cstdint>

#include "cli/target.h"

namespace heliostat {

// Prints a job's output to standard output, each attempt's after the last one's.
class DriverOutput {
 public:
  DriverOutput(Target& target, int64_t first_attempt) : target_(target), attempt_(first_attempt) {}

  // Prints all that has been written since the last call, up to the attempt that `job` is at.
  Async<> CatchUp(const Object& job);

  // Of the current attempt.
  bool has_begun() const { return offset_ > 0; }
  bool has_reader() const { return has_reader_; }

 private:
  Target& target_;
  int64_t attempt_;
  int64_t offset_ = 0;
  bool has_reader_ = true;
};

// Counts from 1, also for a job that has not begun.
int64_t CurrentAttempt(const Object& job);

}  // namespace heliostat
