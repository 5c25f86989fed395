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

// Reads any part of one attempt's log, as that was when it was opened. History's copy is read piece
// by piece. The workers' logs, and a driver's log that only Ray has, are read at once.
class LogReader {
 public:
  enum class Source : uint8_t { kDriver, kWorkers };

  // The default attempt is the last. The reader may outlive `target`.
  static Async<LogReader> Open(Target& target, FoundObject job, std::optional<int64_t> attempt,
                               Source source);

  // Returns the next piece, or "" at the end. `offset` must not be below `start()`.
  Async<std::string> Read(int64_t offset) const;

  Async<LogWindow> WindowFrom(int64_t start) const;
  // Without `end`, this is the log's last window.
  Async<LogWindow> WindowBefore(std::optional<int64_t> end) const;

  // Returns the first `most` lines that hold `text` in any case, with colours ignored.
  Async<std::vector<LogMatch>> Search(std::string text, size_t most) const;

  int64_t attempt() const { return attempt_.number; }
  // Is above 0 if the log was read at once, and only its end could be kept.
  int64_t start() const { return start_; }
  int64_t size() const { return size_; }
  bool is_read_at_once() const { return !history_; }

 private:
  // Returns the bytes between these offsets in `lines`.
  Async<LogWindow> ReadRange(int64_t start, int64_t end) const;

  AttemptId attempt_;
  int64_t start_ = 0;
  int64_t size_ = 0;
  TargetPtr history_;
  std::string text_;  // Without `history_`, this has the log from `start_` on.
};

}  // namespace heliostat
