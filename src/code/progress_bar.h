#pragma once

#include <cstdint>
#include <string>

#include "base/time.h"

namespace heliostat {

// A progress bar on standard error. It appears only on a terminal, and only after 200 ms.
class ProgressBar {
 public:
  ProgressBar(std::string activity, int64_t total_bytes);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void Show(int64_t done_bytes);

 private:
  std::string activity_;
  int64_t total_bytes_;
  Time next_drawing_;
  bool is_drawn_ = false;
};

}  // namespace heliostat
