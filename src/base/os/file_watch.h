#pragma once

#include <functional>
#include <string>

#include "base/async/event_loop.h"
#include "base/os/files.h"

namespace heliostat {

// Calls `on_change` within a second of each change to a small file's content. The file is polled by
// path, which works with editors that rename files and ConfigMap volumes that swap a symlink.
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
