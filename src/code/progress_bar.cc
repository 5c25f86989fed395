#include "code/progress_bar.h"

#include <unistd.h>

#include <algorithm>

#include "base/os/files.h"
#include "base/quantity.h"

namespace heliostat {

ProgressBar::ProgressBar(std::string activity, int64_t total_bytes)
    : activity_(std::move(activity)),
      total_bytes_(std::max<int64_t>(total_bytes, 1)),
      next_drawing_(isatty(STDERR_FILENO) == 1 && GetEnv("TERM") != "dumb" ? WallClock() + 200ms
                                                                           : Time::max()) {}

ProgressBar::~ProgressBar() {
  if (is_drawn_) std::ignore = WriteAll(STDERR_FILENO, "\r\x1b[K");
}

void ProgressBar::Show(int64_t done_bytes) {
  constexpr int64_t kWidth = 30;
  if (WallClock() < next_drawing_) return;
  next_drawing_ = WallClock() + 100ms;
  is_drawn_ = true;
  const std::string filled(std::min(done_bytes * kWidth / total_bytes_, kWidth), '#');
  std::ignore =
      WriteAll(STDERR_FILENO, Format("\r{} [{:<{}}] {} of {}\x1b[K", activity_, filled, kWidth,
                                     FormatBytes(done_bytes), FormatBytes(total_bytes_)));
}

}  // namespace heliostat
