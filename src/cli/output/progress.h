#pragma once

#include <string>

#include "api/core/object.h"

namespace heliostat {

// Shows a job's progress: on a terminal as one line that is redrawn, and elsewhere as plain lines.
class Progress {
 public:
  explicit Progress(Time start) : start_(start) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  // `output_has_begun` means that the driver's output is already being printed.
  void operator()(const Object& job, bool output_has_begun, Time now);

 private:
  Time start_;
  std::string last_said_;
};

}  // namespace heliostat
