#pragma once

#include <functional>
#include <optional>
#include <string>

#include "base/async/event_loop.h"
#include "base/os/files.h"

namespace heliostat {

// Calls back within a second of each change to what a small file holds. It reads the file by its
// path each time, so that it follows editors that rename and ConfigMaps that swap a link.
class FileWatch {
 public:
  FileWatch(EventLoop& loop, Path path, std::function<void()> on_change);

 private:
  void SchedulePoll();

  EventLoop& loop_;
  Path path_;
  std::function<void()> on_change_;
  std::string reported_;
  std::string last_seen_;
  Timer timer_;
};

}  // namespace heliostat
