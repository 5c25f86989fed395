#pragma once

#include <optional>
#include <string>
#include <vector>

#include "client/objects.h"
#include "history/attempt_id.h"

namespace heliostat {

// Some whole lines of a log. A carriage return also ends a line, as in a progress bar.
struct LogWindow {
  static constexpr int64_t kMostBytes = int64_t{64} << 10U;

  int64_t start = 0;
  int64_t end = 0;  // The offset after `lines`, from which to read on.
  std::string lines;
  std::string unfinished;  // The log's last line, if the window reaches it and it has no end yet.
  bool is_last = false;    // The log has nothing after this window.
};

struct LogMatch {
  int64_t context = 0;  // The offset of a line a little above the one that matches.
  std::string line;     // Is plain text, and may be shortened.
};

// Reads any part of one attempt's log, without reading all that comes before it.
class LogReader {
 public:
  enum class Source : uint8_t { kDriver, kWorkers };

  // `target` must outlive the reader. The default attempt is the last.
  static Async<LogReader> Open(Target& target, FoundObject job, std::optional<int64_t> attempt,
                               Source source);

  // Returns the next piece of the log as it was when it was opened, or "" at its end.
  Async<std::string> Read(int64_t offset) const;

  Async<LogWindow> WindowFrom(int64_t start) const;
  // Without `end`, this is the log's last window.
  Async<LogWindow> WindowBefore(std::optional<int64_t> end) const;

  // Returns the first `most` lines that hold `text` in any case, with colours ignored.
  Async<std::vector<LogMatch>> Search(std::string text, size_t most) const;

  int64_t attempt() const { return attempt_.number; }
  // Is unset if the log comes from Ray, which does not tell.
  std::optional<int64_t> size() const { return size_; }

 private:
  LogReader(Target& target, FoundObject job, AttemptId attempt)
      : target_(&target), job_(std::move(job)), attempt_(std::move(attempt)) {}

  // Reads up to `end`, and one more byte if there is one.
  Async<LogWindow> Window(int64_t start, int64_t end) const;

  Target* target_;
  FoundObject job_;
  AttemptId attempt_;
  std::optional<int64_t> size_;
  std::optional<std::string> workers_;  // The workers' logs are small, and are read whole.
};

}  // namespace heliostat
