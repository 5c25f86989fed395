#pragma once

#include <string>

#include "api/core/object.h"

namespace heliostat {

// Tells how a job is getting on: as one line that is redrawn on a terminal, and as plain lines
// elsewhere.
class Progress {
 public:
  explicit Progress(Time start) : start_(start) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  // `output_has_begun` means that the driver has the screen, and its last lines have been seen.
  void operator()(const Object& job, bool output_has_begun, Time now);

 private:
  Time start_;
  std::string last_said_;
};

}  // namespace heliostat
