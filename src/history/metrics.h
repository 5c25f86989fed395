#pragma once

#include <string>
#include <string_view>

#include "base/async/event_loop.h"
#include "base/json/json.h"
#include "history/attempt_files.h"

namespace heliostat {

// Collects the numbers that a job reports in lines such as "heliostat-metrics: loss=0.25 epoch=3".
// docs/guides/run-a-sweep.md gives the rules.
class MetricScanner {
 public:
  static constexpr size_t kMostMetrics = 100;
  static constexpr size_t kLongestLine = size_t{16} << 10U;

  // Takes the next bytes of a log, which may end in the middle of a line.
  void Scan(std::string_view bytes);

  // Returns the last value of each name. A value that is not finite is null.
  JsonObject Finish() &&;

 private:
  void ScanLine(std::string_view line);

  std::string line_;  // The start of a line that has not ended. It is cut just past kLongestLine.
  JsonObject metrics_;
};

// Scans an attempt's stored log, and lets other tasks run in between.
Async<JsonObject> ReadMetrics(EventLoop& loop, const AttemptFiles& logs, AttemptId attempt);

}  // namespace heliostat
